//! Reading TOML by hand, so that every defect is found in one pass and has its line.
//!
//! A reader that meets a defect notes it and gives `None`; its caller goes on with a default.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::ops::RangeInclusive;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::defect::{excerpt, unknown};
use crate::limits::{DEFECTS, NESTING};
use crate::{Defect, Defects, Source, toml_bounds, typography};

/// A parsed value, whose span is an offset into its document's files, laid end to end.
pub(crate) type Raw<'d> = Spanned<DeValue<'d>>;

/// In a file larger than this only the first syntax error is sought, since the parser would keep millions.
const LARGE: usize = 1 << 20;

struct File<'s> {
    source: &'s Source,
    start: usize,
    line_ends: OnceCell<Vec<usize>>,
}

pub(crate) struct Document<'s> {
    files: Vec<File<'s>>,
    defects: RefCell<Vec<Defect>>,
    warnings: RefCell<Vec<Defect>>,
}

/// A value, and the key that it stands under.
#[derive(Clone, Copy)]
pub(crate) struct Node<'d> {
    document: &'d Document<'d>,
    value: &'d Raw<'d>,
    pub key: &'d str,
}

#[derive(Clone, Copy)]
pub(crate) struct Table<'d> {
    pub node: Node<'d>,
    entries: &'d DeTable<'d>,
}

/// Parses the source and has `read` make something of it. Gives that and the warnings, unless
/// there was a defect. `read` may give `None` only after noting one.
pub(crate) fn read<T>(source: &Source, read: impl FnOnce(Node<'_>) -> Option<T>) -> Result<(T, Vec<Defect>), Defects> {
    read_together(std::slice::from_ref(source), |roots| read(*roots.first()?))
}

/// Like [`read`], for files whose values may be mixed: each value keeps its own file and line.
pub(crate) fn read_together<T>(
    sources: &[Source],
    read: impl FnOnce(&[Node<'_>]) -> Option<T>,
) -> Result<(T, Vec<Defect>), Defects> {
    sources.iter().try_for_each(Source::check_text)?;
    let sources: Vec<_> = sources.iter().map(typography::straightened).collect();
    let mut next = 0;
    let files = sources.iter().map(|source| {
        let start = next;
        next += source.text.len() + 1;
        File { source, start, line_ends: OnceCell::new() }
    });
    let document = Document { files: files.collect(), defects: RefCell::default(), warnings: RefCell::default() };
    let roots: Vec<_> = document.files.iter().filter_map(|file| document.parse(file)).collect();
    let roots: Vec<_> = roots.iter().map(|value| Node { document: &document, value, key: "the file" }).collect();
    let parsed = document.defects.borrow().is_empty();
    let value = parsed.then(|| read(&roots)).flatten();
    let [defects, warnings] = [&document.defects, &document.warnings].map(|noted| Defects::abridged(noted.take()).0);
    value.filter(|_| defects.is_empty()).map(|value| (value, warnings)).ok_or_else(|| sorted(defects))
}

/// By file and line, but for the remark that ends an abridged list.
fn sorted(mut defects: Vec<Defect>) -> Defects {
    let listed = defects.len().min(DEFECTS);
    defects[..listed].sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
    defects.dedup();
    Defects(defects)
}

impl<'s> Document<'s> {
    fn parse(&self, file: &File<'s>) -> Option<Raw<'s>> {
        let text = &file.source.text;
        if let Err((at, why)) = toml_bounds::check(text) {
            self.note(&self.defects, file.start + at, why);
            return None;
        }
        let parsed = if text.len() > LARGE {
            DeTable::parse(text).map_err(|error| vec![error])
        } else {
            let (root, errors) = DeTable::parse_recoverable(text);
            if errors.is_empty() { Ok(root) } else { Err(errors) }
        };
        let root = parsed.map_err(|errors| self.note_syntax(file, errors)).ok()?;
        let root = Spanned::new(root.span(), DeValue::Table(root.into_inner()));
        if let Some(at) = too_deep(&root, NESTING) {
            self.note(&self.defects, file.start + at, nesting());
            return None;
        }
        Some(if file.start == 0 { root } else { shifted(root, file.start) })
    }

    fn note_syntax(&self, file: &File<'s>, mut errors: Vec<toml::de::Error>) {
        let offset = |error: &toml::de::Error| file.start + error.span().map_or(0, |span| span.start);
        // What follows from a syntax error is noise: the first on each line is enough.
        errors.dedup_by_key(|error| self.locate(offset(error)).1);
        for error in &errors {
            let message = match error.message().trim() {
                cause if cause.contains("recursion") => nesting(),
                cause => {
                    let advice = typography::advice(&file.source.text, offset(error) - file.start);
                    format!("This is not valid TOML: {}.{advice}", cause.replace('\n', "; "))
                }
            };
            self.note(&self.defects, offset(error), message);
        }
    }

    fn locate(&self, offset: usize) -> (&Source, u32) {
        let file = &self.files[self.files.partition_point(|file| file.start <= offset) - 1];
        let ends = file.line_ends.get_or_init(|| file.source.text.match_indices('\n').map(|(at, _)| at).collect());
        (file.source, ends.partition_point(|end| file.start + end < offset) as u32 + 1)
    }

    fn note(&self, list: &RefCell<Vec<Defect>>, offset: usize, message: String) {
        let ((source, line), mut list) = (self.locate(offset), list.borrow_mut());
        if list.len() <= DEFECTS {
            list.push(Defect { file: source.name.clone(), line, message });
        }
    }
}

/// Where a table or a list begins that lies more than `room` levels down. Readers recurse.
fn too_deep(value: &Raw<'_>, room: usize) -> Option<usize> {
    let below = |item: &Raw<'_>| too_deep(item, room - 1);
    match value.get_ref() {
        DeValue::Array(_) | DeValue::Table(_) if room == 0 => Some(value.span().start),
        DeValue::Array(items) => items.iter().find_map(below),
        DeValue::Table(table) => table.values().find_map(below),
        _ => None,
    }
}

fn nesting() -> String {
    format!("This TOML nests its tables and lists more than {NESTING} deep.")
}

fn shifted(value: Raw<'_>, by: usize) -> Raw<'_> {
    let span = value.span();
    let value = match value.into_inner() {
        DeValue::Array(items) => DeValue::Array(items.into_iter().map(|item| shifted(item, by)).collect()),
        DeValue::Table(table) => {
            DeValue::Table(table.into_iter().map(|(key, item)| (key, shifted(item, by))).collect())
        }
        plain => plain,
    };
    Spanned::new(span.start + by..span.end + by, value)
}

impl<'d> Node<'d> {
    pub fn line(&self) -> u32 {
        self.document.locate(self.value.span().start).1
    }

    pub fn raw(&self) -> &'d Raw<'d> {
        self.value
    }

    /// This node with another value, made of parts of the same document.
    pub fn holding(self, value: &'d Raw<'d>) -> Self {
        Self { value, ..self }
    }

    /// Notes a defect here. Gives `None`, for the reader to return.
    pub fn fail<T>(&self, message: impl Into<String>) -> Option<T> {
        self.document.note(&self.document.defects, self.value.span().start, message.into());
        None
    }

    /// The same, for a message that takes work to write, and is not written once no more are listed.
    pub fn fail_with<T>(&self, message: impl FnOnce() -> String) -> Option<T> {
        let has_room = self.document.defects.borrow().len() <= DEFECTS;
        if has_room { self.fail(message()) } else { None }
    }

    pub fn defect(&self, message: impl Into<String>) {
        self.fail::<()>(message);
    }

    /// Notes what a check has found wrong here, if anything.
    pub fn check<T>(&self, checked: Result<T, String>) -> Option<T> {
        checked.map_or_else(|fault| self.fail(fault), Some)
    }

    /// Whether any has been noted anywhere in the document.
    pub fn has_defects(&self) -> bool {
        !self.document.defects.borrow().is_empty()
    }

    pub fn warn(&self, message: impl Into<String>) {
        self.document.note(&self.document.warnings, self.value.span().start, message.into());
    }

    /// Takes over the defects of a file that this one refers to.
    pub fn adopt<T>(&self, result: Result<T, Defects>) -> Option<T> {
        result.map_err(|defects| self.document.defects.borrow_mut().extend(defects.0)).ok()
    }

    fn mistyped<T>(&self, expected: &str) -> Option<T> {
        self.fail(format!("`{}` must be {expected}; found {}.", excerpt(self.key), self.value.get_ref().type_str()))
    }

    /// Notes a word that is not among the valid ones, and names the nearest.
    pub fn unknown<T, S: AsRef<str>>(&self, what: &str, word: &str, valid: impl IntoIterator<Item = S>) -> Option<T> {
        self.fail_with(|| unknown(what, word, valid))
    }

    /// The same value, under the name that messages should use for it.
    pub fn called(self, key: &'d str) -> Self {
        Self { key, ..self }
    }

    pub fn is_table(&self) -> bool {
        self.value.get_ref().is_table()
    }

    pub fn is_flag(&self) -> bool {
        self.value.get_ref().is_bool()
    }

    pub fn is_text(&self) -> bool {
        self.value.get_ref().is_str()
    }

    pub fn text(&self) -> Option<&'d str> {
        self.value.get_ref().as_str().or_else(|| self.mistyped("text in quotes"))
    }

    /// Text, or a whole number written without quotes.
    pub fn label(&self) -> Option<&'d str> {
        let number = self.value.get_ref().as_integer().filter(|number| number.radix() == 10);
        number.map(|number| number.as_str()).or_else(|| self.text())
    }

    /// A place's id, which on a grid may be written as its column and row: `[1, 5]`.
    pub fn place(&self) -> Option<Cow<'d, str>> {
        if !self.value.get_ref().is_array() {
            return self.label().map(Cow::from);
        }
        match self.list()[..] {
            [column, row] => Some(format!("{},{}", column.label()?, row.label()?).into()),
            _ => self.fail("A place is written \"1,5\", or [1, 5]."),
        }
    }

    pub fn flag(&self) -> Option<bool> {
        self.value.get_ref().as_bool().or_else(|| self.mistyped("true or false"))
    }

    pub fn number<N>(&self, range: RangeInclusive<N>) -> Option<N>
    where
        N: TryFrom<i128> + PartialOrd + std::fmt::Display,
    {
        let written = self.value.get_ref().as_integer().or_else(|| self.mistyped("a whole number"))?;
        let number = i128::from_str_radix(written.as_str(), written.radix()).ok().and_then(|n| N::try_from(n).ok());
        number.filter(|number| range.contains(number)).or_else(|| {
            let (key, written) = (excerpt(self.key), excerpt(written.as_str()));
            self.fail(format!("`{key}` must be from {} to {}; found {written}.", range.start(), range.end()))
        })
    }

    /// Any number no further from zero than `most`, to the nearest whole.
    pub fn rounded(&self, most: i32) -> Option<i32> {
        let fraction = self.value.get_ref().as_float().and_then(|number| number.as_str().parse::<f64>().ok());
        match fraction.filter(|number| number.abs() <= most.into()) {
            Some(number) => Some(number.round() as i32),
            None => self.number(-most..=most),
        }
    }

    /// One of a fixed set of words.
    pub fn choice<T: Copy>(&self, words: &[(&str, T)]) -> Option<T> {
        let word = self.text()?;
        let found = words.iter().find(|(known, _)| known.eq_ignore_ascii_case(word));
        found.map(|(_, value)| *value).or_else(|| self.unknown(self.key, word, words.iter().map(|(word, _)| word)))
    }

    pub fn list(&self) -> Vec<Self> {
        let items = self.value.get_ref().as_array().or_else(|| self.mistyped("a list"));
        items.map(|items| items.iter().map(|value| Self { value, ..*self }).collect()).unwrap_or_default()
    }

    /// A list, or one value that stands for a list of itself.
    pub fn items(&self) -> Vec<Self> {
        if self.value.get_ref().is_array() { self.list() } else { vec![*self] }
    }

    /// The values of a table whose keys are the user's.
    pub fn entries(&self) -> Vec<Self> {
        let entries = self.value.get_ref().as_table().or_else(|| self.mistyped("a table"));
        let node = |(key, value): (&'d Spanned<Cow<'d, str>>, _)| Self { value, key: key.get_ref(), ..*self };
        entries.map(|entries| entries.iter().map(node).collect()).unwrap_or_default()
    }

    /// A table that may have these keys and no others.
    pub fn table(&self, keys: &[&str]) -> Option<Table<'d>> {
        let entries = self.value.get_ref().as_table().or_else(|| self.mistyped("a table"))?;
        for (key, value) in entries.iter().filter(|(key, _)| !keys.contains(&key.get_ref().as_ref())) {
            Self { value, ..*self }.unknown::<(), _>("key", key.get_ref(), keys);
        }
        Some(Table { node: *self, entries })
    }
}

impl<'d> Table<'d> {
    pub fn get(&self, key: &'d str) -> Option<Node<'d>> {
        self.entries.get(key).map(|value| Node { value, key, ..self.node })
    }

    pub fn need(&self, key: &'d str) -> Option<Node<'d>> {
        self.get(key).or_else(|| self.node.fail(format!("`{key}` is missing from {}.", self.described())))
    }

    fn described(&self) -> String {
        match self.node.key {
            "the file" => self.node.key.to_owned(),
            key => format!("this `{}`", excerpt(key)),
        }
    }

    /// The items of an optional list.
    pub fn each(&self, key: &'d str) -> Vec<Node<'d>> {
        self.get(key).map(|node| node.items()).unwrap_or_default()
    }

    /// The entries of an optional table.
    pub fn entries(&self, key: &'d str) -> Vec<Node<'d>> {
        self.get(key).map(|node| node.entries()).unwrap_or_default()
    }

    pub fn flag(&self, key: &'d str) -> bool {
        self.get(key).and_then(|node| node.flag()).unwrap_or(false)
    }

    pub fn text(&self, key: &'d str) -> &'d str {
        self.get(key).and_then(|node| node.text()).unwrap_or_default()
    }
}
