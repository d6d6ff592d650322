// A Hearts bot. Improve choose(), and then try it with: arena match bot.rs
// Standard output is for the protocol. Print anything else with eprintln!.
use std::io::{stdin, BufRead};

/// A card is a rank and a suit, such as "Td".
fn rank(card: &str) -> usize {
    "23456789TJQKA".find(&card[..1]).unwrap()
}

/// Return one card of `legal`. `trick` is in the order played, and is empty when we lead.
/// `_hand` is what we still hold, and `_played` is this round's finished tricks.
fn choose<'a>(trick: &[&str], legal: &[&'a str], _hand: &[String], _played: &[String]) -> &'a str {
    if !trick.is_empty() && legal[0][1..] != trick[0][1..] {
        // We cannot win this trick, so be rid of a high card.
        return legal.iter().max_by_key(|card| rank(card)).unwrap();
    }
    legal.iter().min_by_key(|card| rank(card)).unwrap()
}

/// Return one card of `legal` to pass. Under rules such as --rules standard, this is called three times in a row.
fn choose_pass<'a>(legal: &[&'a str]) -> &'a str {
    legal.iter().max_by_key(|card| rank(card)).unwrap()
}

fn main() {
    if std::env::args().any(|word| word == "--help") {
        return println!("usage: arena match bot.rs; to play on a server, see arena connect --help");
    }
    let (mut hand, mut played): (Vec<String>, Vec<String>) = (vec![], vec![]);
    println!("HELLO rust-bot answers=PASS"); // println! flushes each line
    for line in stdin().lock().lines() {
        let line = line.unwrap();
        let words: Vec<&str> = line.split(' ').filter(|word| !word.contains('=')).collect();
        let listed = line.split(' ').find_map(|word| word.strip_prefix("legal="));
        let legal: Vec<&str> = listed.unwrap_or("").split(',').collect();
        match words[0] {
            "DEAL" | "HAND" => {
                hand = words[1..].iter().map(|card| card.to_string()).collect();
                played.clear();
            }
            "TRICK" => {
                hand.retain(|card| !words.contains(&card.as_str()));
                played.extend(words[1..].iter().map(|card| card.to_string()));
            }
            "PASS" => println!("PLAY {} {}", words[1], choose_pass(&legal)),
            "LEAD" | "FOLLOW" => println!("PLAY {} {}", words[1], choose(&words[2..], &legal, &hand, &played)),
            _ => {}
        }
    }
}
