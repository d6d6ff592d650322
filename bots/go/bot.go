// A Hearts bot. Improve choose(), and then try it with: arena match bot.go
// Standard output is for the protocol. Print anything else with fmt.Fprintln(os.Stderr, ...).
package main

import (
	"bufio"
	"fmt"
	"os"
	"sort"
	"strings"
)

var hand = map[string]bool{} // what we still hold
var played []string          // this round's finished tricks

// A card is a rank and a suit, such as "Td".
func rank(card string) int {
	return strings.IndexByte("23456789TJQKA", card[0])
}

// Return one card of `legal`. `trick` is in the order played, and is empty when we lead.
func choose(trick, legal []string) string {
	sort.SliceStable(legal, func(a, b int) bool { return rank(legal[a]) < rank(legal[b]) })
	if len(trick) > 0 && legal[0][1] != trick[0][1] {
		return legal[len(legal)-1] // we cannot win this trick, so be rid of a high card
	}
	return legal[0]
}

// Return one card of `legal` to pass. Under rules such as --rules standard, this is called three times in a row.
func choosePass(legal []string) string {
	sort.SliceStable(legal, func(a, b int) bool { return rank(legal[a]) > rank(legal[b]) })
	return legal[0]
}

func main() {
	if len(os.Args) > 1 && os.Args[1] == "--help" {
		fmt.Println("usage: arena match bot.go; to play on a server, see arena connect --help")
		return
	}
	fmt.Println("HELLO go-bot answers=PASS") // standard output is not buffered
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var words, legal []string
		for _, word := range strings.Split(lines.Text(), " ") {
			if strings.HasPrefix(word, "legal=") {
				legal = strings.Split(word[len("legal="):], ",")
			} else if !strings.Contains(word, "=") {
				words = append(words, word)
			}
		}
		switch words[0] {
		case "DEAL", "HAND":
			hand, played = map[string]bool{}, nil
			for _, card := range words[1:] {
				hand[card] = true
			}
		case "TRICK":
			for _, card := range words[1:] {
				delete(hand, card)
			}
			played = append(played, words[1:]...)
		case "PASS":
			fmt.Println("PLAY", words[1], choosePass(legal))
		case "LEAD", "FOLLOW":
			fmt.Println("PLAY", words[1], choose(words[2:], legal))
		}
	}
}
