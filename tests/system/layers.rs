//! Which modules use which: the engine's layers point one way, and no crate has a circle.
//!
//! A module may use its parent's items and its children's. What counts is the use of one sibling by another, at any
//! depth, with re-exports followed to where an item is declared.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{Item, UseTree};

use crate::rig::root;
use crate::tidy::{entries, read, sources};

/// The path of a module within its crate, or of an item as it is written.
type Names = Vec<String>;

#[derive(Default)]
struct Module {
    declares: BTreeSet<String>,
    /// By the name that each brings in, which for a glob is `*`.
    imports: Vec<(String, Names)>,
    paths: Vec<Names>,
}

impl Module {
    fn import(&mut self, mut path: Names, tree: &UseTree) {
        let (last, name) = match tree {
            UseTree::Path(next) => return self.import([path, vec![next.ident.to_string()]].concat(), &next.tree),
            UseTree::Group(group) => return group.items.iter().for_each(|tree| self.import(path.clone(), tree)),
            UseTree::Name(name) => (Some(&name.ident), name.ident.to_string()),
            UseTree::Rename(rename) => (Some(&rename.ident), rename.rename.to_string()),
            UseTree::Glob(_) => (None, "*".into()),
        };
        path.extend(last.filter(|last| *last != "self").map(ToString::to_string));
        self.imports.push((name, path));
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &Item) {
        let name = match item {
            Item::Mod(module) if module.ident == "tests" => return,
            Item::Use(import) => return self.import(Vec::new(), &import.tree),
            Item::Const(item) => item.ident.to_string(),
            Item::Enum(item) => item.ident.to_string(),
            Item::Fn(item) => item.sig.ident.to_string(),
            Item::Static(item) => item.ident.to_string(),
            Item::Struct(item) => item.ident.to_string(),
            Item::Trait(item) => item.ident.to_string(),
            Item::Type(item) => item.ident.to_string(),
            Item::Macro(item) => {
                let text = item.mac.tokens.to_string();
                text.split_once("pub enum ").and_then(|(_, rest)| rest.split(' ').next()).unwrap_or_default().into()
            }
            _ => String::new(),
        };
        self.declares.insert(name);
        visit::visit_item(self, item);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.paths.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

struct Crate(BTreeMap<Names, Module>);

impl Crate {
    fn of<'f>(files: impl IntoIterator<Item = (&'f Path, String)>) -> Self {
        let modules = files.into_iter().map(|(path, text)| {
            let (mut module, path) = (Module::default(), path.with_extension(""));
            module.visit_file(&syn::parse_file(&text).unwrap());
            let names = path.iter().map(|name| name.to_str().unwrap().to_owned());
            (names.filter(|name| !["lib", "mod"].contains(&name.as_str())).collect(), module)
        });
        Self(modules.collect())
    }

    fn read(folder: &Path) -> Self {
        let (source, files) = (folder.join("src"), sources(folder.join("src")));
        Self::of(files.iter().map(|file| (file.strip_prefix(&source).unwrap(), read(file))))
    }

    /// The module that a path leads to, or that declares the item which it leads to.
    fn resolve(&self, from: &[String], path: &[String], depth: u32) -> Option<Names> {
        let Some((first, rest)) = path.split_first() else { return Some(from.to_vec()) };
        let (module, child) = (self.0.get(from)?, [from, std::slice::from_ref(first)].concat());
        match first.as_str() {
            _ if depth > 8 => None,
            "crate" => self.resolve(&[], rest, depth),
            "self" => self.resolve(from, rest, depth),
            "super" => self.resolve(from.split_last()?.1, rest, depth),
            _ if self.0.contains_key(&child) => self.resolve(&child, rest, depth).or(Some(child)),
            _ if module.declares.contains(first) => Some(from.to_vec()),
            _ => module.imports.iter().filter(|(name, _)| name == first || name == "*").find_map(|(name, target)| {
                self.resolve(from, &[&target[..], if name == "*" { path } else { rest }].concat(), depth + 1)
            }),
        }
    }

    /// Each module that uses a sibling, itself or through its children, and that sibling.
    fn uses(&self) -> BTreeSet<(String, String)> {
        let uses = self.0.iter().flat_map(|(from, module)| {
            let written = module.paths.iter().filter(|path| ["crate", "super", "self"].contains(&path[0].as_str()));
            let paths = module.imports.iter().map(|(_, path)| path).chain(written);
            paths.filter_map(|path| self.resolve(from, path, 0)).filter_map(|to| {
                let parted = from.iter().zip(&to).position(|(ours, theirs)| ours != theirs)?;
                Some((from[..=parted].join("::"), to[..=parted].join("::")))
            })
        });
        uses.collect()
    }

    /// The uses that are left once those that cannot be part of a circle are taken out.
    fn circles(&self) -> Vec<(String, String)> {
        let mut uses = Vec::from_iter(self.uses());
        loop {
            let before = uses.clone();
            uses.retain(|(from, to)| {
                before.iter().any(|other| other.1 == *from) && before.iter().any(|other| other.0 == *to)
            });
            if uses == before {
                return uses;
            }
        }
    }
}

#[test]
fn no_crate_has_a_circle_of_modules() {
    let folders = ["crates", "services", "benches"].into_iter().flat_map(entries);
    let circles = folders.map(|folder| (Crate::read(&folder).circles(), folder)).filter(|(uses, _)| !uses.is_empty());
    assert_eq!(Vec::from_iter(circles), []);
}

#[test]
fn each_layer_of_the_engine_uses_only_those_below_and_none_names_a_mechanic() {
    let uses = Crate::read(&root().join("crates/engine")).uses();
    let used_by = |layer| Vec::from_iter(uses.iter().filter(|(from, _)| from == layer).map(|(_, to)| to.as_str()));
    assert_eq!(used_by("model"), [""; 0]);
    assert_eq!(used_by("state"), ["model"]);
    assert_eq!(used_by("play"), ["model", "state"]);
    assert_eq!(used_by("mechanics"), ["model", "play", "state"]);
    assert_eq!(used_by("turn"), ["model", "play", "state"]);
}

#[test]
fn a_circle_is_found_through_globs_and_inline_paths() {
    let files = [
        ("lib.rs", "pub use self::a::*;"),
        ("a/mod.rs", "pub struct A;"),
        ("a/inner.rs", "use super::A; fn f() { crate::b::g() }"),
        ("b.rs", "use crate::A; pub fn g() {}"),
        ("c.rs", "use super::b;"),
    ];
    let circles = Crate::of(files.map(|(path, text)| (Path::new(path), text.into()))).circles();
    assert_eq!(circles, [("a".into(), "b".into()), ("b".into(), "a".into())]);
}
