//! Text to tokens.

use super::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TokenKind {
    /// A bare name or a keyword: only the parser can tell which.
    Word,
    /// `"a name"`
    QuotedName,
    /// `'some text'`
    Text,
    Number,
    /// Base64 in double braces and backticks, PartiQL's binary literal.
    Binary,
    /// `:name` or `?`
    Parameter,
    /// `#name`
    Alias,
    /// An operator, a bracket or other punctuation.
    Symbol,
    /// From `--` to the end of the line, or from `/*` to `*/`.
    Comment,
    /// A quotation that is never closed. It runs to the end.
    Unterminated,
    /// A character that means nothing here.
    Unknown,
}

/// The words that are keywords somewhere in a statement, for colouring and completion.
pub const KEYWORDS: &[&str] = &[
    "AND",
    "ASC",
    "BETWEEN",
    "BY",
    "DELETE",
    "DESC",
    "FALSE",
    "FROM",
    "IN",
    "INSERT",
    "INTO",
    "IS",
    "LIMIT",
    "MISSING",
    "NOT",
    "NULL",
    "OR",
    "ORDER",
    "REMOVE",
    "RETURNING",
    "SELECT",
    "SET",
    "TRUE",
    "UPDATE",
    "UPSERT",
    "VALUE",
    "WHERE",
];

/// Splits any text into tokens, which cover all of it but the white space.
pub fn tokens(text: &str) -> impl Iterator<Item = Token> {
    let mut rest = text;
    let mut after_quotation = false;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let start = text.len() - rest.len();
        // In `{'a':1}` the colon follows a key and starts no parameter.
        let separator = after_quotation && rest.starts_with(':');
        let (kind, length) = if separator { (TokenKind::Symbol, 1) } else { first_token(rest)? };
        after_quotation = matches!(kind, TokenKind::Text | TokenKind::QuotedName);
        rest = &rest[length..];
        Some(Token { kind, span: start..start + length })
    })
}

fn first_token(text: &str) -> Option<(TokenKind, usize)> {
    let mut characters = text.chars();
    let (first, second) = (characters.next()?, characters.next());
    let word_from = |start: usize| start + run(&text[start..], is_word_character);
    Some(match (first, second) {
        ('\'', _) => quotation(text, first, TokenKind::Text),
        ('"', _) => quotation(text, first, TokenKind::QuotedName),
        ('`', _) => quotation(text, first, TokenKind::Binary),
        ('0'..='9', _) | ('.', Some('0'..='9')) => (TokenKind::Number, number_length(text)),
        _ if is_word_character(first) => (TokenKind::Word, word_from(0)),
        (':', Some(next)) if is_word_character(next) => (TokenKind::Parameter, word_from(1)),
        ('#', Some(next)) if is_word_character(next) => (TokenKind::Alias, word_from(1)),
        ('?', _) => (TokenKind::Parameter, 1),
        ('-', Some('-')) => (TokenKind::Comment, run(text, |next| next != '\n' && next != '\r')),
        ('/', Some('*')) => match text[2..].find("*/") {
            Some(inside) => (TokenKind::Comment, inside + 4),
            None => (TokenKind::Unterminated, text.len()),
        },
        ('<', Some('<' | '=' | '>')) | ('>', Some('>' | '=')) | ('!', Some('=')) => {
            (TokenKind::Symbol, 2)
        }
        _ if "=<>()[]{},.+-*;:".contains(first) => (TokenKind::Symbol, 1),
        _ => (TokenKind::Unknown, first.len_utf8()),
    })
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The length of the prefix whose characters all pass `test`.
fn run(text: &str, test: impl Fn(char) -> bool) -> usize {
    text.len() - text.trim_start_matches(test).len()
}

/// A doubled quote stands for itself.
fn quotation(text: &str, quote: char, kind: TokenKind) -> (TokenKind, usize) {
    let mut end = 0;
    while text[end..].starts_with(quote) {
        match text[end + 1..].find(quote) {
            Some(inside) => end += inside + 2,
            None => return (TokenKind::Unterminated, text.len()),
        }
    }
    (kind, end)
}

/// Letters and dots that follow digits stay in the token, so that `2fa` and `1.2.3` fail whole.
fn number_length(text: &str) -> usize {
    let part = |text| run(text, |next| next == '.' || is_word_character(next));
    let (mantissa, rest) = text.split_at(part(text));
    match rest.strip_prefix(['+', '-']) {
        Some(power) if mantissa.ends_with(['e', 'E']) => mantissa.len() + 1 + part(power),
        _ => mantissa.len(),
    }
}
