#!/bin/sh
# A Hearts bot. Improve choose, and then try it with: arena match bot.sh
# Standard output is for the protocol. Print anything else with: echo text >&2
set -f
[ "${1-}" != --help ] || exec echo "usage: arena match bot.sh; to play on a server, see arena connect --help"

# Set $card to one card of $legal. $trick is in the order played, and is empty when we lead.
# A card is a rank and a suit, such as Td. This takes the lowest.
choose() {
    for rank in 2 3 4 5 6 7 8 9 T J Q K A; do
        for card in $legal; do
            case $card in "$rank"?) return ;; esac
        done
    done
}

# Set $card to one card of $legal to pass. Under rules such as --rules standard, this is called three times in a row.
choose_pass() {
    for rank in A K Q J T 9 8 7 6 5 4 3 2; do
        for card in $legal; do
            case $card in "$rank"?) return ;; esac
        done
    done
}

echo "HELLO shell-bot answers=PASS"
while read -r verb turn rest; do
    case $verb in PASS | LEAD | FOLLOW) ;; *) continue ;; esac
    trick=
    for word in $rest; do
        case $word in
            legal=*) IFS=,; set -- ${word#legal=}; unset IFS; legal=$* ;;
            *=*) ;;
            *) trick="$trick $word" ;;
        esac
    done
    case $verb in PASS) choose_pass ;; *) choose ;; esac
    echo "PLAY $turn $card"
done
