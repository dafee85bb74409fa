//! A submission's code with its names, numbers, comments and layout set aside.

use std::collections::HashSet;
use std::path::PathBuf;

use proc_macro2::{Delimiter, TokenTree};
use serde::{Deserialize, Serialize};

use crate::course::{Files, is_rust};
use crate::marking::balanced;
use crate::outline::{self, Item, Kind, is_punctuation, word};

/// Stand for any name that the student chose, and for any number, string or named constant.
const NAME: &str = "$";
const VALUE: &str = "#";

/// The most tokens that are kept of a submission. An honest one has one or two thousand.
const MOST_TOKENS: usize = 20_000;

/// The keywords that give code its shape.
const KEYWORDS: [&str; 17] = [
    "as", "break", "const", "continue", "else", "false", "fn", "for", "if", "in", "let", "loop",
    "match", "return", "self", "true", "while",
];

/// What is compared of a submission. It can be stored, so that comparing again builds nothing.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Eq, Serialize)]
pub(crate) struct Fingerprint {
    pub(super) units: Vec<Unit>,
    /// The column that it chose in each hidden position.
    pub(super) choices: Option<String>,
}

/// The body of a function, or a constant.
#[derive(Clone, Debug, Deserialize, PartialEq, Eq, Serialize)]
pub(super) struct Unit {
    pub file: PathBuf,
    pub name: String,
    pub first_line: usize,
    /// Its tokens with spaces between them, on the lines where they were.
    pub code: String,
}

impl Unit {
    /// Each token, with its line.
    pub fn tokens(&self) -> impl Iterator<Item = (&str, usize)> {
        let lines = self.code.split('\n').zip(self.first_line..);
        lines.flat_map(|(line, number)| line.split_whitespace().map(move |token| (token, number)))
    }
}

impl Fingerprint {
    /// Of a student's `files`, and their `choices` in the hidden positions if those are known.
    pub fn new(files: &Files, choices: Option<&str>) -> Self {
        let mut items = Vec::new();
        for (file, bytes) in files {
            if is_rust(file) {
                let source = String::from_utf8_lossy(bytes);
                let source = balanced(source.trim_start_matches('\u{feff}')).unwrap_or_default();
                items.extend(outline::items(&source).into_iter().map(|item| (file, item)));
            }
        }
        let declared: HashSet<&str> = items.iter().map(|(_, item)| item.name.as_str()).collect();

        let (mut units, mut room) = (Vec::new(), MOST_TOKENS);
        for (file, item) in &items {
            let tokens = flatten(compared_part(item), room);
            room -= tokens.len();
            if let Some(&(_, first_line)) = tokens.first() {
                let code = normalise(&tokens, &declared);
                units.push(Unit { file: file.into(), name: item.name.clone(), first_line, code });
            }
        }
        outline::forget_sources();
        Self { units, choices: choices.map(str::to_owned) }
    }
}

/// The tokens of `item` that can be evidence. A function that is generic over the game has none:
/// it holds a textbook algorithm, such as alpha-beta, which everybody writes alike.
fn compared_part(item: &Item) -> &[TokenTree] {
    let is_generic = item.tokens.get(2).is_some_and(|token| is_punctuation(token, '<'));
    let is_test = item.container.as_deref() == Some("mod tests");
    match item.kind {
        _ if is_test => &[],
        Kind::Function if item.body.is_some() && !is_generic => {
            &item.tokens[item.tokens.len() - 1..]
        }
        Kind::Definition => &item.tokens,
        _ => &[],
    }
}

enum Token {
    Word(String),
    Literal,
    Punctuation(char),
}

/// Up to `most` of `tokens` and those nested in them, in order, each with its line.
fn flatten(tokens: &[TokenTree], most: usize) -> Vec<(Token, usize)> {
    let mut flat = Vec::new();
    // For each group that is open: the rest of its tokens, and its closing bracket.
    let outermost = proc_macro2::TokenStream::from_iter(tokens.iter().cloned());
    let mut open = vec![(outermost.into_iter(), None)];
    while let Some((rest, closing)) = open.last_mut().filter(|_| flat.len() < most) {
        let Some(token) = rest.next() else {
            flat.extend(closing.take());
            open.pop();
            continue;
        };
        let line = token.span().start().line;
        let flat_token = match &token {
            TokenTree::Ident(_) => Token::Word(word(&token)),
            TokenTree::Literal(_) => Token::Literal,
            TokenTree::Punct(mark) => Token::Punctuation(mark.as_char()),
            TokenTree::Group(group) => {
                let (opening, closing) = match group.delimiter() {
                    Delimiter::Brace => ('{', '}'),
                    Delimiter::Bracket => ('[', ']'),
                    Delimiter::Parenthesis | Delimiter::None => ('(', ')'),
                };
                let closing = (Token::Punctuation(closing), group.span().end().line);
                open.push((group.stream().into_iter(), Some(closing)));
                Token::Punctuation(opening)
            }
        };
        flat.push((flat_token, line));
    }
    flat
}

/// `tokens` as the text of a [`Unit`]. `declared` has the names of the submission's own items.
fn normalise(tokens: &[(Token, usize)], declared: &HashSet<&str>) -> String {
    let is_mark = |index: Option<usize>, mark: char| {
        let token = index.and_then(|index| tokens.get(index));
        matches!(token, Some((Token::Punctuation(found), _)) if *found == mark)
    };
    let mut code = String::new();
    let mut current_line = tokens.first().map_or(0, |&(_, line)| line);
    for (index, (token, line)) in tokens.iter().enumerate() {
        code += &"\n".repeat(line.saturating_sub(current_line));
        current_line = current_line.max(*line);
        match token {
            // A formatter adds and removes these.
            Token::Punctuation('{' | '}' | ',' | ';') => continue,
            Token::Punctuation(mark) => code.push(*mark),
            Token::Literal => code += VALUE,
            Token::Word(word) => {
                let (previous, before_that) = (index.checked_sub(1), index.checked_sub(2));
                let is_member = is_mark(previous, '.') && !is_mark(before_that, '.')
                    || is_mark(previous, ':') && is_mark(before_that, ':');
                let is_call = is_mark(Some(index + 1), '(');
                let is_capitalised = word.starts_with(char::is_uppercase);
                let is_constant = word.len() > 1 && is_capitalised && word.to_uppercase() == *word;
                // The names of Rust and of the handout are not the student's to choose.
                let is_given =
                    (is_member && is_call || is_capitalised) && !declared.contains(&**word);
                code += match word {
                    _ if is_constant => VALUE,
                    _ if is_given || KEYWORDS.contains(&&**word) => word,
                    _ => NAME,
                };
            }
        }
        code.push(' ');
    }
    code
}
