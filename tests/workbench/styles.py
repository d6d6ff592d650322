"""Bots that play their highest card if an expression is true, and else their lowest; and how to see which they did."""

import json
import subprocess

from arena.core.protocol.house import SIMPLE_NAMES
from tests.support import arena

RANKS = "23456789TJQKA"


def _c(bold, before=""):
    return rf"""{before}
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static int rank(const char *card) {{ return (int) strcspn("{RANKS}", (char[]) {{*card, 0}}); }}
int main(void) {{
    char line[999], *at, *best;
    puts("HELLO x"); fflush(stdout);
    while (fgets(line, sizeof line, stdin)) {{
        if (!(at = strstr(line, "legal="))) continue;
        for (best = at += 6; at[2] == ',';) if ((rank(at += 3) > rank(best)) == !!({bold})) best = at;
        printf("PLAY %d %.2s\n", atoi(strchr(line, ' ')), best); fflush(stdout);
    }}
}}
"""


def _javascript(bold):
    return f"""import("node:readline").then(({{ createInterface }}) => {{
  console.log("HELLO x");
  createInterface({{ input: process.stdin }}).on("line", (line) => {{
    const cards = line.match(/legal=(\\S+)/)?.[1].split(",");
    cards?.sort((a, b) => "{RANKS}".indexOf(a[0]) - "{RANKS}".indexOf(b[0]));
    if (cards) console.log("PLAY", line.split(" ")[1], cards.at(({bold}) ? -1 : 0));
  }});
}});
"""


def _java(name, bold):
    return f"""package sample;
import java.util.*;
public class {name} {{
    public static void main(String[] arguments) {{
        System.out.println("HELLO x");
        for (Scanner in = new Scanner(System.in); in.hasNextLine();) {{
            String[] parts = in.nextLine().split("legal=");
            if (parts.length < 2) continue;
            String[] cards = parts[1].split(" ")[0].split(",");
            Arrays.sort(cards, Comparator.comparing(card -> "{RANKS}".indexOf(card.charAt(0))));
            System.out.println("PLAY " + parts[0].split(" ")[1] + " " + cards[({bold}) ? cards.length - 1 : 0]);
        }}
    }}
}}
"""


def _rust(bold):
    return f"""fn main() {{
    println!("HELLO x");
    for line in std::io::stdin().lines().map(Result::unwrap) {{
        if let Some((start, rest)) = line.split_once("legal=") {{
            let mut cards: Vec<&str> = rest.split(' ').next().unwrap().split(',').collect();
            cards.sort_by_key(|card| "{RANKS}".find(&card[..1]));
            let card = cards[if {bold} {{ cards.len() - 1 }} else {{ 0 }}];
            println!("PLAY {{}} {{}}", start.split(' ').nth(1).unwrap(), card);
        }}
    }}
}}
"""


def _go(bold, before=""):
    return f"""package main
import ("bufio"; "fmt"; "os"; "strings")
{before}
func main() {{
    fmt.Println("HELLO x")
    for in := bufio.NewScanner(os.Stdin); in.Scan(); {{
        if start, rest, found := strings.Cut(in.Text(), "legal="); found {{
            best := rest[:2]
            for _, card := range strings.Split(strings.Fields(rest)[0], ",") {{
                if (strings.Index("{RANKS}", card[:1]) > strings.Index("{RANKS}", best[:1])) == {bold} {{ best = card }}
            }}
            fmt.Println("PLAY", strings.Fields(start)[1], best)
        }}
    }}
}}
"""


BOLD = {"c": _c, "javascript": _javascript, "java": _java, "rust": _rust, "go": _go}


def run(line, folder):
    subprocess.run(line, shell=True, cwd=folder, check=True, capture_output=True)


def styles(db):
    """For each player but the house bots: "highest", "lowest", or "neither"."""
    fitting = {}
    for row in map(json.loads, arena("export", "--db", db, "--positions").stdout.splitlines()):
        ranks, chosen = [RANKS.index(card[0]) for card in row["legal"]], RANKS.index(row["chosen"][0])
        fits = {style for style, pick in (("highest", max), ("lowest", min)) if pick(ranks) == chosen}
        fitting[row["player"]] = fitting.get(row["player"], fits) & fits
    return {
        name: "".join(fits) or "neither" for name, fits in fitting.items() if name.partition(":")[0] not in SIMPLE_NAMES
    }
