//! Markdown with wrapped lines and aligned tables, so that it needs no viewer.

const WIDTH: usize = 100;

#[derive(Default)]
pub(super) struct Page {
    blocks: Vec<String>,
}

impl Page {
    pub fn heading(&mut self, level: usize, title: &str) {
        let title = title.split_whitespace().collect::<Vec<_>>().join(" ");
        self.blocks.push(format!("{} {title}\n", "#".repeat(level)));
    }

    pub fn paragraph(&mut self, text: &str) {
        self.blocks.push(wrapped("", text));
    }

    pub fn bullets(&mut self, items: impl Iterator<Item = String>) {
        self.blocks.push(items.map(|item| wrapped("- ", &item)).collect());
    }

    pub fn numbered(&mut self, items: impl Iterator<Item = String>) {
        self.blocks.push(items.zip(1..).map(|(item, number)| wrapped(&format!("{number}. "), &item)).collect());
    }

    /// Every row has a cell for each of the head's.
    pub fn table(&mut self, head: Vec<String>, mut rows: Vec<Vec<String>>) {
        rows.insert(0, head);
        let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).fold(3, usize::max);
        let widths: Vec<_> = (0..rows[0].len()).map(width).collect();
        rows.insert(1, widths.iter().map(|width| "-".repeat(*width)).collect());
        let lines = rows.iter().map(|row| {
            let cells: Vec<_> = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}")).collect();
            format!("| {} |\n", cells.join(" | "))
        });
        self.blocks.push(lines.collect());
    }

    pub fn finish(mut self) -> String {
        self.blocks.retain(|block| !block.is_empty());
        self.blocks.join("\n")
    }
}

fn wrapped(marker: &str, text: &str) -> String {
    let (mut lines, mut column) = (marker.to_owned(), marker.len());
    for (at, word) in text.split_whitespace().enumerate() {
        let length = word.chars().count();
        if at > 0 && column + 1 + length > WIDTH {
            lines += &format!("\n{}", " ".repeat(marker.len()));
            column = marker.len();
        } else if at > 0 {
            lines.push(' ');
            column += 1;
        }
        lines += word;
        column += length;
    }
    lines + "\n"
}
