//! Tells a text's language by its script and its function words.

use std::fmt;

use super::lexicon::{STOP_LISTS, stop_languages};
use super::words::fold;

/// The language that a text is written in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub enum Language {
    #[default]
    English,
    Chinese,
    Japanese,
    Korean,
    French,
    German,
    Spanish,
    Portuguese,
    Italian,
    Dutch,
    Russian,
    Other,
}

impl Language {
    /// Chinese, Japanese or Korean.
    pub fn is_cjk(self) -> bool {
        matches!(self, Self::Chinese | Self::Japanese | Self::Korean)
    }

    pub(super) fn bit(self) -> u16 {
        1 << self as u16
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Other => f.write_str("another language"),
            named => fmt::Debug::fmt(named, f),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Script {
    Latin,
    Cyrillic,
    Han,
    Hiragana,
    Katakana,
    Hangul,
    Other,
}

impl Script {
    /// The script of a letter or digit. Combining accents count as Latin.
    #[inline]
    pub(super) fn of(c: char) -> Option<Self> {
        if c.is_ascii() {
            c.is_ascii_alphanumeric().then_some(Self::Latin)
        } else {
            Self::of_wide(c)
        }
    }

    fn of_wide(c: char) -> Option<Self> {
        Some(match c {
            '\u{300}'..='\u{36f}' => Self::Latin,
            '\u{3041}'..='\u{309f}' => Self::Hiragana,
            '\u{30a1}'..='\u{30fa}' | '\u{30fc}'..='\u{30ff}' | '\u{ff66}'..='\u{ff9f}' => {
                Self::Katakana
            }
            '々' | '\u{3400}'..='\u{4dbf}' | '\u{4e00}'..='\u{9fff}' => Self::Han,
            '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}' => Self::Han,
            '\u{1100}'..='\u{11ff}' | '\u{3131}'..='\u{318e}' | '\u{ac00}'..='\u{d7a3}' => {
                Self::Hangul
            }
            'ʼ' => return None,
            _ if !c.is_alphanumeric() => return None,
            '\u{400}'..='\u{52f}' => Self::Cyrillic,
            '\u{80}'..='\u{2af}' | '\u{1e00}'..='\u{1eff}' | '\u{ff10}'..='\u{ff5a}' => Self::Latin,
            _ => Self::Other,
        })
    }

    pub(super) fn is_cjk(self) -> bool {
        matches!(self, Self::Han | Self::Hiragana | Self::Katakana | Self::Hangul)
    }
}

/// Is this a Chinese, Japanese or Korean letter?
pub fn is_cjk(c: char) -> bool {
    Script::of(c).is_some_and(Script::is_cjk)
}

/// The language of `text`. Text that gives no clue, such as a list of product names, is English.
pub fn language(text: &str) -> Language {
    let mut letters = [0; Script::Other as usize + 1];
    for script in text.chars().filter_map(Script::of) {
        letters[script as usize] += 1;
    }
    let count = |script: Script| letters[script as usize];
    let kana = count(Script::Hiragana) + count(Script::Katakana);
    let cjk = kana + count(Script::Han) + count(Script::Hangul);
    let votes = Votes::of(text);
    // Other scripts borrow Latin names freely, but not English function words.
    let latin = count(Script::Latin) / 8 + 3 * votes.english;
    if cjk > latin {
        match () {
            () if count(Script::Hangul) * 2 > cjk => Language::Korean,
            () if kana * 10 > cjk => Language::Japanese,
            () => Language::Chinese,
        }
    } else if count(Script::Cyrillic) > 3 * latin {
        Language::Russian
    } else if count(Script::Other) > 3 * latin {
        Language::Other
    } else {
        votes.winner()
    }
}

/// What the words of a text say about its language.
#[derive(Default)]
struct Votes {
    words: usize,
    english: usize,
    /// Function words that English lacks, in the order of `STOP_LISTS`.
    foreign: [usize; STOP_LISTS.len()],
    /// Function words that a language shares with English, such as "in".
    shared: [usize; STOP_LISTS.len()],
    accented: usize,
}

impl Votes {
    fn of(text: &str) -> Self {
        let mut votes = Self::default();
        for token in text.split_whitespace() {
            let token = token.trim_matches(|c| Script::of(c).is_none());
            if token.chars().next().and_then(Script::of) != Some(Script::Latin) {
                continue;
            }
            let word = fold(token);
            let elided = word.split_once('\'').map_or(0, |(head, _)| stop_languages(head));
            let languages = match stop_languages(&word) {
                0 if elided & Language::English.bit() == 0 && !word.ends_with("'s") => elided,
                languages => languages,
            };
            // "MIT", "Los Angeles" and "Plan Y" are names, not function words.
            let is_name = votes.words > 0 && token.starts_with(char::is_uppercase);
            let is_english = languages & Language::English.bit() != 0;
            votes.words += 1;
            votes.english += usize::from(is_english);
            votes.accented += usize::from(!is_name && !word.is_ascii());
            let tally = if is_english { &mut votes.shared } else { &mut votes.foreign };
            for (count, (language, _)) in tally.iter_mut().zip(STOP_LISTS) {
                *count += usize::from(!is_name && languages & language.bit() != 0);
            }
        }
        votes
    }

    fn winner(&self) -> Language {
        let best = (1..STOP_LISTS.len())
            .rev()
            .max_by_key(|&i| 2 * self.foreign[i] + self.shared[i])
            .unwrap_or(0);
        let english = self.english.saturating_sub(self.shared[best]);
        let foreign = self.foreign[best];
        let evidence = foreign + self.accented.min(foreign);
        if self.accented >= 3 && self.accented > 3 * (foreign + english) {
            Language::Other
        } else if evidence >= 2 && evidence > english {
            STOP_LISTS[best].0
        } else {
            Language::English
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Language::*;
    use super::*;

    #[test]
    fn tells_languages_apart() {
        for (text, expected) in [
            ("", English),
            ("k8s helm rollout CI", English),
            ("MIT licence, DES keys, Los Angeles tax", English),
            ("Polish a résumé for the café", English),
            ("Prints labels. Use when the user says \"print labels\" or \"打印标签\".", English),
            ("用 Docker Compose 部署服务", Chinese),
            ("在庫の数を調べて表にします", Japanese),
            ("재고 수량을 표로 정리합니다", Korean),
            ("Calcule l'horaire des marées pour un port.", French),
            ("Berechnet die Gezeiten für einen Hafen.", German),
            ("Calcula las mareas de un puerto y sus horarios.", Spanish),
            ("Calcula as marés de um porto e os seus horários.", Portuguese),
            ("Calcola le maree di un porto e gli orari.", Italian),
            ("Berekent het getij voor een haven.", Dutch),
            ("Считает приливы для порта через REST API", Russian),
            ("Bir liman için gelgit saatlerini hesaplar, çizelgeyi hazırlar.", Other),
            ("يحسب أوقات المد والجزر", Other),
        ] {
            assert_eq!(language(text), expected, "{text}");
        }
    }
}
