// Card Arena's kit for C++17. Write your bot in a file beside this one, and leave this one as it is.
//
// Extend Player for Hearts or BelotePlayer for Belote, and return run<YourClass>(argc, argv) from main.
// On Windows, link with -lws2_32. The manual is docs/kits.md.
#pragma once

#if __cplusplus < 201703L && !(defined(_MSVC_LANG) && _MSVC_LANG >= 201703L)
#include "Card Arena's kit needs C++17: compile with -std=c++17"  // unlike #error, this stops the compiler
#endif

// Either mistake would else play a card that you did not choose: a method that is nearly an override, or no return.
#ifdef __GNUC__
#pragma GCC diagnostic error "-Woverloaded-virtual"
#pragma GCC diagnostic error "-Wreturn-type"
#endif

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <iostream>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <io.h>
#include <ws2tcpip.h>
#ifdef _MSC_VER
#pragma comment(lib, "ws2_32")
#endif
#else
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#endif

namespace arena {

// ---- Cards ----

enum class Suit { clubs, diamonds, hearts, spades };

/// A card, such as Card("Td"). Cards sort by rank and then by suit, and `card == "Qs"` works.
class Card {
public:
    /// 2c. For a card that may be missing, use std::optional<Card>.
    constexpr Card() = default;
    Card(std::nullptr_t) = delete;
    constexpr Card(const char* name) : Card(std::string_view(name)) {}
    constexpr explicit Card(std::string_view name) {
        if (!is_name(name))
            throw std::invalid_argument("'" + std::string(name) + "' is no card; write a rank and a suit, as in Td");
        number_ = static_cast<std::uint8_t>(ranks.find(name[0]) * 4 + suits.find(name[1]));
    }
    static constexpr bool is_name(std::string_view name) {
        return name.size() == 2 && ranks.find(name[0]) < ranks.size() && suits.find(name[1]) < suits.size();
    }
    /// The card with this number().
    static constexpr Card numbered(int number) {
        if (number < 0 || number > 51) throw std::invalid_argument("a card's number is from 0 to 51");
        Card card;
        card.number_ = static_cast<std::uint8_t>(number);
        return card;
    }

    /// 0 for 2c, 1 for 2d, and so on to 51 for As.
    constexpr int number() const { return number_; }
    /// 2 to 14, the ace.
    constexpr int rank() const { return number_ / 4 + 2; }
    constexpr Suit suit() const { return static_cast<Suit>(number_ % 4); }
    /// What it costs in Hearts.
    constexpr int points() const {
        return suit() == Suit::hearts ? 1 : suit() == Suit::spades && rank() == 12 ? 13 : 0;
    }
    std::string name() const { return {ranks[number_ / 4], suits[number_ % 4]}; }

    friend constexpr bool operator==(Card a, Card b) { return a.number_ == b.number_; }
    friend constexpr bool operator!=(Card a, Card b) { return a.number_ != b.number_; }
    friend constexpr bool operator<(Card a, Card b) { return a.number_ < b.number_; }
    friend constexpr bool operator>(Card a, Card b) { return a.number_ > b.number_; }
    friend constexpr bool operator<=(Card a, Card b) { return a.number_ <= b.number_; }
    friend constexpr bool operator>=(Card a, Card b) { return a.number_ >= b.number_; }

    static constexpr std::string_view ranks = "23456789TJQKA";
    static constexpr std::string_view suits = "cdhs";

private:
    std::uint8_t number_ = 0;
};

using Cards = std::vector<Card>;
using Suits = std::vector<Suit>;
/// One for each seat.
template <class T>
using BySeat = std::array<T, 4>;

inline char letter(Suit suit) { return Card::suits[static_cast<std::size_t>(suit)]; }
inline std::string to_string(const Cards& cards) {
    std::string text;
    for (Card card : cards) text.append(text.empty() ? "" : " ").append(card.name());
    return text;
}
inline std::ostream& operator<<(std::ostream& out, Suit suit) { return out << letter(suit); }
inline std::ostream& operator<<(std::ostream& out, Card card) { return out << card.name(); }
inline std::ostream& operator<<(std::ostream& out, const Cards& cards) { return out << to_string(cards); }

inline bool contains(const Cards& cards, Card card) { return std::count(cards.begin(), cards.end(), card) > 0; }
inline bool contains(const Suits& suits, Suit suit) { return std::count(suits.begin(), suits.end(), suit) > 0; }

/// The first of the cards with the least `key`, which may be a tuple.
template <class Key>
Card lowest(const Cards& cards, Key key) {
    if (cards.empty()) throw std::invalid_argument("there is no lowest of no cards");
    return *std::min_element(cards.begin(), cards.end(), [&](Card a, Card b) { return key(a) < key(b); });
}
/// The first of the cards with the greatest `key`.
template <class Key>
Card highest(const Cards& cards, Key key) {
    if (cards.empty()) throw std::invalid_argument("there is no highest of no cards");
    return *std::max_element(cards.begin(), cards.end(), [&](Card a, Card b) { return key(a) < key(b); });
}
inline Card lowest(const Cards& cards) {
    return lowest(cards, [](Card card) { return card; });
}
inline Card highest(const Cards& cards) {
    return highest(cards, [](Card card) { return card; });
}

/// A finished trick.
struct Trick {
    /// In seat order: cards[2] is what seat 2 played.
    BySeat<Card> cards;
    int leader = 0;
    int winner = 0;
    int points = 0;

    /// The cards in the order played.
    Cards in_order() const {
        return {cards[leader], cards[(leader + 1) % 4], cards[leader ^ 2], cards[(leader + 3) % 4]};
    }
};

/// SplitMix64, which gives the same numbers on every system. It also serves std::shuffle and the distributions.
class Random {
public:
    using result_type = std::uint64_t;

    explicit Random(std::uint64_t seed) : state_(seed) {}
    static constexpr result_type min() { return 0; }
    static constexpr result_type max() { return UINT64_MAX; }
    result_type operator()() {
        result_type bits = state_ += 0x9e3779b97f4a7c15;
        bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
        return bits ^ bits >> 31;
    }
    /// From 0 to `limit` - 1. The favour that some get is under one part in 2^32 / `limit`.
    int below(int limit) { return static_cast<int>(((*this)() >> 32) * static_cast<std::uint64_t>(limit) >> 32); }
    Card choice(const Cards& cards) { return cards.at(below(static_cast<int>(cards.size()))); }

private:
    std::uint64_t state_;
};

namespace detail {

/// A set of cards, with one bit for each card's number.
using Mask = std::uint64_t;

constexpr Mask deck = (Mask{1} << 52) - 1;
constexpr Mask mask_of(Card card) { return Mask{1} << card.number(); }
constexpr Mask mask_of(Suit suit) { return Mask{0x1111111111111} << static_cast<int>(suit); }
constexpr Mask hearts = mask_of(Suit::hearts);
constexpr Mask queen = mask_of("Qs");
constexpr Mask penalties = hearts | queen;

inline Mask mask_of(const Cards& cards) {
    Mask mask = 0;
    for (Card card : cards) mask |= mask_of(card);
    return mask;
}
constexpr Mask each_byte = 0x0101010101010101;
/// In each byte, how many of the cards are in it or below it.
constexpr Mask counts_by_byte(Mask cards) {
    cards -= cards >> 1 & 0x5555555555555555;
    cards = (cards & 0x3333333333333333) + (cards >> 2 & 0x3333333333333333);
    return ((cards + (cards >> 4)) & 0x0f0f0f0f0f0f0f0f) * each_byte;
}
constexpr int count(Mask cards) { return static_cast<int>(counts_by_byte(cards) >> 56); }
constexpr Card lowest_in(Mask cards) { return Card::numbered(count(~cards & (cards - 1))); }
constexpr Card highest_in(Mask cards) {
    for (int shift = 1; shift < 64; shift *= 2) cards |= cards >> shift;
    return Card::numbered(count(cards) - 1);
}
/// How many of these eight counts are at most `limit`.
constexpr int bytes_up_to(Mask counts, Mask limit) {
    return static_cast<int>(((((limit | 0x80) * each_byte - counts) >> 7) & each_byte) * each_byte >> 56);
}
/// It finds the card's byte and then its bit, with no branch: one that goes at random costs more than all of this.
inline Card any_in(Mask cards, Random& random) {
    const Mask counts = counts_by_byte(cards);
    const Mask skipped = random.below(static_cast<int>(counts >> 56));
    const int shift = 8 * bytes_up_to(counts, skipped);
    const Mask spread = (cards >> shift & 0xff) * each_byte & 0x8040201008040201;
    const Mask bits = (spread + 0x7f * each_byte) >> 7 & each_byte;
    return Card::numbered(shift + bytes_up_to(bits * each_byte, skipped - (counts << 8 >> shift & 0xff)));
}
/// Sorted as a hand is: by suit, then by rank.
inline Cards cards_in(Mask cards) {
    Cards list;
    list.reserve(count(cards));
    for (int suit = 0; suit < 4; ++suit)
        for (Mask left = cards & mask_of(static_cast<Suit>(suit)); left != 0; left &= left - 1)
            list.push_back(lowest_in(left));
    return list;
}
constexpr Mask first_of(Mask wanted, Mask otherwise) { return wanted != 0 ? wanted : otherwise; }

/// Takes what comes before the next of the `separators` off the front of `text`.
inline std::string_view take_word(std::string_view& text, std::string_view separators) {
    const std::string_view word = text.substr(0, text.find_first_of(separators));
    text.remove_prefix(std::min(text.size(), word.size() + 1));
    return word;
}

/// The card that duck passes first: the top spades, and then the highest.
constexpr Card duck_pass(Mask hand) {
    return highest_in(first_of(hand & queen, first_of(hand & (mask_of("As") | mask_of("Ks")), hand)));
}

}  // namespace detail

// ---- The rules of Hearts ----

/// The switches of Hearts, which protocol.md explains.
struct Rules {
    bool pass = false;
    bool clean_start = false;
    bool any_club = false;
    bool queen_breaks = false;
    bool free_hearts = false;
    bool spare_queen = false;
    bool jack = false;
    bool no_tricks = false;
    /// False if the name had some other word. A bot can still play from `legal`, but there is no Round.
    bool known = true;

    /// From a name such as "plain" or "standard,jack".
    explicit Rules(std::string_view name = "plain") {
        while (!name.empty()) {
            const std::string_view word = detail::take_word(name, ",");
            if (word == "standard") pass = clean_start = true;
            else if (word == "pass") pass = true;
            else if (word == "clean-start") clean_start = true;
            else if (word == "any-club") any_club = true;
            else if (word == "queen-breaks") queen_breaks = true;
            else if (word == "free-hearts") free_hearts = true;
            else if (word == "spare-queen") spare_queen = true;
            else if (word == "jack") jack = true;
            else if (word == "no-tricks") no_tricks = true;
            else if (word != "plain") known = false;
        }
    }
};

namespace detail {

/// How far round the table the cards of round `number` are passed, or 0.
inline int seats_on(const Rules& rules, int number) { return rules.pass ? BySeat<int>{0, 1, 3, 2}[number & 3] : 0; }
inline bool breaks_hearts(const Rules& rules, Mask played) {
    return rules.free_hearts || (played & (rules.queen_breaks ? penalties : hearts)) != 0;
}
/// A hand of these alone may lead a heart at any time.
inline Mask kept_back(const Rules& rules) { return rules.spare_queen ? penalties : hearts; }

}  // namespace detail

/// A round of Hearts with all four hands, to play on in any way. It is a value: copy it to try a card.
class Round {
public:
    /// Round `number` of a game, from 13 cards for each seat. The number decides where cards are passed.
    Round(const Rules& rules, const BySeat<Cards>& hands, int number = 1) : Round(rules, masks_of(hands), number) {}

    static Round deal(const Rules& rules, Random& random, int number = 1) {
        std::array<int, 52> seats{};
        for (int card = 0; card < 52; ++card) {
            seats[card] = card / 13;
            std::swap(seats[card], seats[random.below(card + 1)]);
        }
        BySeat<detail::Mask> hands{};
        for (int card = 0; card < 52; ++card) hands[seats[card]] |= detail::Mask{1} << card;
        return {rules, hands, number};
    }

    /// The seat that is to pass or play. A pass is three turns of one card, and seat 0 passes first.
    int turn() const { return turn_; }
    /// What that seat may pass or play, sorted as a hand is.
    Cards legal() const { return detail::cards_in(legal_); }
    bool over() const { return legal_ == 0; }
    /// What a seat still holds.
    Cards hand(int seat) const { return detail::cards_in(hands_.at(seat)); }
    /// The open trick, in the order played.
    Cards trick() const { return {trick_.begin(), trick_.begin() + plays_ % 4}; }

    /// What each seat scores, once the round is over. Until then, the points in its tricks.
    BySeat<int> points() const {
        using namespace detail;
        const bool moon = std::any_of(taken_.begin(), taken_.end(), [](Mask own) { return (~own & penalties) == 0; });
        BySeat<int> points{};
        for (int seat = 0; seat < 4; ++seat) {
            const Mask own = taken_[seat];
            points[seat] = count(own & hearts) + 13 * count(own & queen);
            if (over() && moon) points[seat] = 26 - points[seat];
            if (over() && !moon && rules_.no_tricks && own == 0) points[seat] = -5;
            if (rules_.jack && (own & mask_of("Jd")) != 0) points[seat] -= 10;
        }
        return points;
    }

    /// Passes or plays for the seat in turn. If that is not legal, it throws std::invalid_argument.
    void play(Card card) {
        if ((legal_ & detail::mask_of(card)) == 0) refuse(card);
        advance(card);
    }
    /// The card that duck would pass or play now.
    Card duck() const {
        using namespace detail;
        if (over()) throw std::invalid_argument("duck has no card: the round is over");
        if (seats_on_ != 0) return duck_pass(legal_);
        if (plays_ % 4 == 0) return lowest_in(legal_);
        if ((legal_ & mask_of(winning_.suit())) == 0)
            return highest_in(first_of(legal_ & queen, first_of(legal_ & hearts, legal_)));
        const Mask under = legal_ & (mask_of(winning_) - 1);
        return under != 0 ? highest_in(under) : lowest_in(legal_);
    }
    /// Finishes the round with duck in every seat, and returns its points.
    BySeat<int> play_out() {
        while (!over()) advance(duck());
        return points();
    }
    /// The same, with legal cards chosen at random.
    BySeat<int> play_out(Random& random) {
        while (!over()) advance(detail::any_in(legal_, random));
        return points();
    }

private:
    friend class Player;

    Round(const Rules& rules, const BySeat<detail::Mask>& hands, int number)
        : rules_(rules), hands_(hands), legal_(hands[0]), seats_on_(detail::seats_on(rules, number)) {
        if (!rules.known) throw std::invalid_argument("a Round plays only Hearts, with the switches in protocol.md");
        if (number < 1) throw std::invalid_argument("rounds are counted from 1");
        if (seats_on_ == 0) open();
    }

    static BySeat<detail::Mask> masks_of(const BySeat<Cards>& hands) {
        BySeat<detail::Mask> masks{};
        detail::Mask all = 0;
        for (int seat = 0; seat < 4; ++seat)
            if (hands[seat].size() == 13) all |= masks[seat] = detail::mask_of(hands[seat]);
        if (all != detail::deck) throw std::invalid_argument("a Round needs all 52 cards, with 13 in each hand");
        return masks;
    }

    void open() {
        using namespace detail;
        turn_ = 0;
        while ((hands_[turn_] & mask_of("2c")) == 0) ++turn_;
        legal_ = hands_[turn_] & (rules_.any_club ? mask_of(Suit::clubs) : mask_of("2c"));
    }

    void advance(Card card) {
        using namespace detail;
        hands_[turn_] ^= mask_of(card);
        if (seats_on_ != 0) return pass(card);
        const bool wins = (mask_of(card) & to_win_) != 0;
        winning_ = wins ? card : winning_;
        winner_ = wins ? turn_ : winner_;
        to_win_ = mask_of(winning_.suit()) & ~(mask_of(winning_) - 1);
        trick_[plays_++ % 4] = card;
        if (plays_ % 4 != 0) {
            turn_ = (turn_ + 1) % 4;
            const Mask hand = hands_[turn_];
            const Mask discards = plays_ < 4 && rules_.clean_start ? first_of(hand & ~penalties, hand) : hand;
            legal_ = first_of(hand & mask_of(winning_.suit()), discards);
            return;
        }
        turn_ = winner_;
        to_win_ = deck;
        for (Card each : trick_) taken_[turn_] |= mask_of(each);
        const Mask hand = hands_[turn_];
        const bool broken = breaks_hearts(rules_, taken_[0] | taken_[1] | taken_[2] | taken_[3]);
        legal_ = broken || (hand & ~kept_back(rules_)) == 0 ? hand : hand & ~hearts;
    }

    void pass(Card card) {
        passed_[(turn_ + seats_on_) % 4] |= detail::mask_of(card);
        if (detail::count(hands_[turn_]) == 10) ++turn_;
        if (turn_ < 4) {
            legal_ = hands_[turn_];
            return;
        }
        for (int seat = 0; seat < 4; ++seat) hands_[seat] |= passed_[seat];
        seats_on_ = 0;
        open();
    }

    [[noreturn]] void refuse(Card card) const {
        if (over()) throw std::invalid_argument("cannot play " + card.name() + ": the round is over");
        const char* rule = "hearts-not-broken";
        if ((hands_[turn_] & detail::mask_of(card)) == 0) rule = "not-in-hand";
        else if (plays_ == 0) rule = rules_.any_club ? "lead-a-club" : "two-of-clubs";
        else if (plays_ % 4 != 0)
            rule = (legal_ & detail::mask_of(winning_.suit())) != 0 ? "follow-suit" : "clean-start";
        throw std::invalid_argument("seat " + std::to_string(turn_) + " cannot play " + card.name() + " (" + rule +
                                    "); legal: " + to_string(legal()));
    }

    Rules rules_;
    BySeat<detail::Mask> hands_;
    BySeat<detail::Mask> taken_{};
    BySeat<detail::Mask> passed_{};  // by the seat that gets them
    detail::Mask legal_;
    detail::Mask to_win_ = detail::deck;  // the cards that would now be winning the trick
    std::array<Card, 4> trick_{};
    Card winning_;
    int seats_on_;  // 0 once the pass is over
    int winner_ = 0;
    int turn_ = 0;
    int plays_ = 0;
};

namespace detail {

/// Shares the unseen cards among three seats. It counts the ways that fit, and draws one by its place among them.
class Sharing {
public:
    Sharing() = default;
    Sharing(Mask unseen, const std::array<Mask, 3>& allowed, const std::array<int, 3>& sizes)
        : cards_(cards_in(unseen)), allowed_(allowed), sizes_(sizes), ways_(index_of(sizes) + 1) {
        ways_[0] = 1;
        for (int a = 0; a <= sizes[0]; ++a)
            for (int b = 0; b <= sizes[1]; ++b)
                for (int c = 0; c <= sizes[2]; ++c)
                    for (int seat = 0; seat < 3; ++seat) ways_[index_of({a, b, c})] += ways_if({a, b, c}, seat);
        if (ways_.back() == 0) throw std::invalid_argument("no deal fits the lines that this bot was told");
    }

    bool is_counted() const { return !ways_.empty(); }
    void forget() { ways_.clear(); }

    std::array<Mask, 3> draw(Random& random) const {
        const std::uint64_t ways = ways_.back();
        std::uint64_t place = random();
        while (place >= UINT64_MAX / ways * ways) place = random();
        place %= ways;
        std::array<Mask, 3> shares{};
        std::array<int, 3> room = sizes_;
        for (auto card = cards_.rbegin(); card != cards_.rend(); ++card) {
            int seat = 0;
            while (place >= ways_if(room, seat)) place -= ways_if(room, seat++);
            shares[seat] |= mask_of(*card);
            --room[seat];
        }
        return shares;
    }

private:
    static int index_of(const std::array<int, 3>& room) { return (room[0] * 14 + room[1]) * 14 + room[2]; }

    /// Of the ways to fill this room from the first cards, those that give the last of them to `seat`.
    std::uint64_t ways_if(std::array<int, 3> room, int seat) const {
        if (room[seat]-- == 0 || (allowed_[seat] & mask_of(cards_.at(room[0] + room[1] + room[2]))) == 0) return 0;
        return ways_[index_of(room)];
    }

    Cards cards_;
    std::array<Mask, 3> allowed_{};
    std::array<int, 3> sizes_{};
    std::vector<std::uint64_t> ways_;
};

// ---- The protocol's lines ----

// Optimising this part and the last two would add a second to each build, and save microseconds a move.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC push_options
#pragma GCC optimize("O0")
#endif

/// A failure that is not in the bot's own code. Its message gives the cause and the cure.
struct Failure : std::runtime_error {
    using std::runtime_error::runtime_error;
};

[[noreturn]] inline void fail(std::initializer_list<std::string_view> parts) {
    std::string message;
    for (std::string_view part : parts) message += part;
    throw Failure(message);
}

/// Prints a line for the person, without any of a terminal's control codes.
inline void tell(std::initializer_list<std::string_view> parts) {
    std::string line;
    for (std::string_view part : parts)
        for (char each : part) line += each >= ' ' && each <= '~' ? each : '?';
    std::cerr << line + '\n';
}

constexpr int no_number = INT32_MIN;

/// The whole number that `text` spells, or no_number.
inline int number_in(std::string_view text) {
    const bool negative = !text.empty() && text[0] == '-';
    text.remove_prefix(negative ? 1 : 0);
    long long number = 0;
    for (char digit : text) {
        number = 10 * number + digit - '0';
        if (digit < '0' || digit > '9' || number > INT32_MAX) return no_number;
    }
    return text.empty() ? no_number : static_cast<int>(negative ? -number : number);
}

/// One of the server's lines: a verb, positional words, and key=value fields.
class Line {
public:
    explicit Line(std::string text) : text_(std::move(text)) {
        if (!text_.empty() && text_.back() == '\r') text_.pop_back();
    }

    const std::string& text() const { return text_; }
    std::string_view verb() const { return std::string_view(text_).substr(0, text_.find(' ')); }
    /// Counted from 0 after the verb. It is empty if there is none.
    std::string_view word(int at) const {
        for (std::string_view rest = text_; !rest.empty();) {
            const std::string_view each = take_word(rest, " ");
            if (!each.empty() && each.find('=') == std::string_view::npos && at-- < 0) return each;
        }
        return {};
    }
    /// It is empty if there is none.
    std::string_view field(std::string_view key) const {
        for (std::string_view rest = text_; !rest.empty();) {
            std::string_view each = take_word(rest, " ");
            if (take_word(each, "=") == key) return each;
        }
        return {};
    }

    int number(std::string_view word) const { return number_in(word) != no_number ? number_in(word) : refuse<int>(); }
    int seat(std::string_view word) const {
        return number(word) >= 0 && number(word) < 4 ? number(word) : refuse<int>();
    }
    Card card(std::string_view word) const { return Card::is_name(word) ? Card(word) : refuse<Card>(); }
    Suit suit(std::string_view word) const { return card(std::string("2").append(word)).suit(); }
    Cards cards_from(int at) const {
        Cards cards;
        for (; !word(at).empty(); ++at) cards.push_back(card(word(at)));
        return cards;
    }
    Cards cards_in(std::string_view key) const {
        Cards cards;
        for (std::string_view rest = field(key); !rest.empty();) cards.push_back(card(take_word(rest, ",")));
        return cards;
    }

    template <class T>
    [[noreturn]] T refuse() const {
        fail({"cannot follow the line '", text_, "'; is this a Card Arena server?"});
    }

private:
    std::string text_;
};

/// The GAME line for the player that is being made, so that its constructor can already read seat() and the rest.
inline thread_local const Line* seating = nullptr;

class Driver;

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC pop_options
#endif

}  // namespace detail

// ---- The classes to extend ----

/// What the players of both games have in common. One is made for each game. Extend Player or BelotePlayer.
class BasePlayer {
public:
    BasePlayer() {
        if (const detail::Line* game = detail::seating) {
            seat_ = game->seat(game->word(0));
            random_ = Random(game->number(game->field("seed")));
            std::string_view names = game->field("players");
            for (std::string& name : players_) name = detail::take_word(names, ",");
        }
    }
    virtual ~BasePlayer() = default;

    /// A round is played with these cards. They are in dealt order, and any that were passed to me are last.
    virtual void take_hand(const Cards& /*hand*/) {}
    /// Return the card to lead.
    virtual Card lead(const Cards& legal) { return lowest(legal); }
    /// Return the card to add to `trick`, which is in the order played.
    virtual Card follow(const Cards& /*trick*/, const Cards& legal) { return lowest(legal); }
    virtual void end_trick(const Trick& /*trick*/) {}
    /// A round is over, with this score and these running totals.
    virtual void end_round(const BySeat<int>& /*points*/, const BySeat<int>& /*totals*/) {}

    /// My seat, 0 to 3.
    int seat() const { return seat_; }
    const BySeat<std::string>& players() const { return players_; }
    /// The cards that I still hold, sorted by suit.
    const Cards& hand() const { return hand_; }
    /// The open trick, in the order played.
    const Cards& trick() const { return trick_; }
    /// This round's finished tricks.
    const std::vector<Trick>& tricks() const { return tricks_; }
    /// Every card played this round, in order, those of the open trick included.
    const Cards& played() const { return played_; }
    /// The points that each seat has taken this round. In Belote they are its side's, with any belote.
    const BySeat<int>& points() const { return points_; }
    /// Each seat's total from the finished rounds.
    const BySeat<int>& totals() const { return totals_; }
    /// The seconds that this move may take from when it was asked, bank included. Nothing, with no clock.
    std::optional<double> time_left() const { return time_left_; }
    /// Randomness from this game's seed, so that the game can be played again.
    Random& random() { return random_; }

private:
    friend class Player;
    friend class BelotePlayer;
    friend class detail::Driver;

    /// Takes any line, before the bot's own methods hear of it.
    virtual void note_line(const detail::Line& line) = 0;
    /// The answer to this game's own prompt, or nothing if the line is not that.
    virtual std::string answer_line(const detail::Line& line) = 0;

    /// The seat that played played()[at].
    int player_of(int at) const {
        const int leader = at / 4 < static_cast<int>(tricks_.size()) ? tricks_[at / 4].leader
                                                                     : seat_ + 4 - static_cast<int>(trick_.size());
        return (leader + at) % 4;
    }

    int seat_ = 0;
    int round_ = 0;
    BySeat<std::string> players_;
    Cards hand_, trick_, played_;
    std::vector<Trick> tricks_;
    BySeat<int> points_{}, totals_{};
    std::optional<double> time_left_;
    Random random_{0};
};

/// A Hearts bot. Override what you need. By default it passes as duck does, and plays its lowest legal card.
class Player : public BasePlayer {
public:
    Player() : rules_(detail::seating != nullptr ? detail::seating->field("rules") : "") {}

    /// Return three cards of `hand` to pass to seat gave_to().
    virtual Cards pass_cards(const Cards& hand) {
        Cards cards;
        while (cards.size() < 3) cards.push_back(detail::duck_pass(detail::mask_of(hand) & ~detail::mask_of(cards)));
        return cards;
    }

    /// This game's switches, as in rules().jack.
    const Rules& rules() const { return rules_; }
    /// The cards that I passed in this round, and those that were passed to me.
    const Cards& gave() const { return gave_; }
    const Cards& got() const { return got_; }
    /// The seat that I pass to in this round, and the one that passes to me. Nothing, if it has no pass.
    std::optional<int> gave_to() const { return passing_partner(1); }
    std::optional<int> got_from() const { return passing_partner(3); }
    /// Whether a finished trick has broken hearts. Under free-hearts it is always true.
    bool hearts_broken() const {
        return detail::breaks_hearts(rules_, detail::mask_of(played_) ^ detail::mask_of(trick_));
    }

    /// For each seat, the suits that it has shown it is out of.
    const BySeat<Suits>& voids() const {
        using namespace detail;
        if (std::exchange(knows_voids_, true)) return voids_;
        const BySeat<Mask> lacking = shown_lacking();
        for (int seat = 0; seat < 4; ++seat) {
            // A seat that holds only penalties has no spade, once the queen has gone.
            const Mask lacks = lacking[seat] | ((lacking[seat] | penalties) == deck ? mask_of(played_) & queen : 0);
            voids_[seat].clear();
            for (Suit suit : {Suit::clubs, Suit::diamonds, Suit::hearts, Suit::spades})
                if ((mask_of(suit) & ~lacks) == 0) voids_[seat].push_back(suit);
        }
        return voids_;
    }

    /// A round with all four hands, drawn evenly from those that fit all that I know, by random().
    Round sample() {
        using namespace detail;
        if (round_ == 0 || !rules_.known) return Round::deal(rules_, random_);
        BySeat<Mask> hands{};
        const int plays = static_cast<int>(played_.size());
        for (int at = 0; at < plays; ++at) hands[player_of(at)] |= mask_of(played_[at]);
        hands[seat_] |= mask_of(hand_);
        if (!sharing_.is_counted()) sharing_ = sharing_beside(hands);
        const std::array<Mask, 3> shares = sharing_.draw(random_);
        for (int other = 0; other < 3; ++other) hands[(seat_ + 1 + other) % 4] |= shares[other];
        Round round(rules_, hands, passing_ ? round_ : 4);  // round 4 has no pass
        while (passing_ && round.turn() != seat_) round.play(any_in(round.legal_, random_));
        for (Card card : played_) round.play(card);
        return round;
    }

private:
    void note_line(const detail::Line& line) final {
        sharing_.forget();
        knows_voids_ = false;
        if (line.verb() == "DEAL" || line.verb() == "HAND") {
            passing_ = line.verb() == "DEAL";
            gave_ = line.cards_in("gave");
            got_ = line.cards_in("got");
            has_chosen_ = false;
        }
    }

    /// The bot is asked once for all three. After a fault, the dealer may have passed one of them already.
    std::string answer_line(const detail::Line& line) final {
        if (line.verb() != "PASS") return {};
        if (!std::exchange(has_chosen_, true)) {
            to_pass_ = pass_cards(hand_);
            if (to_pass_.size() != 3 || detail::count(detail::mask_of(to_pass_)) != 3)
                throw std::invalid_argument("pass_cards returned {" + to_string(to_pass_) +
                                            "}; it must return three different cards of `hand`");
        }
        const Cards legal = line.cards_in("legal");
        for (auto card = to_pass_.begin(); card != to_pass_.end(); ++card) {
            std::string name = card->name();
            if (contains(legal, *card)) return name;
            if (!contains(hand_, *card)) {  // the dealer will say so, once
                to_pass_.erase(card);
                return name;
            }
        }
        return detail::duck_pass(detail::mask_of(legal)).name();
    }

    std::optional<int> passing_partner(int way) const {
        const int seats_on = detail::seats_on(rules_, round_);
        return seats_on != 0 ? std::optional((seat_ + way * seats_on) % 4) : std::nullopt;
    }

    /// For each seat, the cards that the rules would have made it play if it had held any.
    BySeat<detail::Mask> shown_lacking() const {
        using namespace detail;
        BySeat<Mask> lacking{};
        Mask fallen = 0;
        for (int at = 0; at < static_cast<int>(played_.size()); ++at) {
            const Card card = played_[at];
            const Suit led = played_[at - at % 4].suit();
            Mask& lacks = lacking[player_of(at)];
            if (at % 4 == 0 && led == Suit::hearts && !breaks_hearts(rules_, fallen))
                lacks |= deck & ~kept_back(rules_);
            if (card.suit() != led) lacks |= mask_of(led);
            if (at < 4 && rules_.clean_start && card.points() > 0) lacks |= deck & ~penalties;
            fallen |= mask_of(card);
        }
        return lacking;
    }

    /// For the three seats after mine, beside the cards that each is `seen` to have had.
    detail::Sharing sharing_beside(const BySeat<detail::Mask>& seen) const {
        using namespace detail;
        const Mask unseen = deck & ~(seen[0] | seen[1] | seen[2] | seen[3]);
        const BySeat<Mask> lacking = shown_lacking();
        std::array<Mask, 3> allowed{};
        std::array<int, 3> sizes{};
        for (int other = 0; other < 3; ++other) {
            const int seat = (seat_ + 1 + other) % 4;
            allowed[other] = unseen & ~lacking[seat];
            if (seat != gave_to()) allowed[other] &= ~mask_of(gave_);
            if (!played_.empty() && seat != player_of(0)) allowed[other] &= ~mask_of("2c");
            sizes[other] = std::max(0, 13 - count(seen[seat]));
        }
        return {unseen, allowed, sizes};
    }

    Rules rules_;
    bool passing_ = false;
    Cards gave_, got_;
    Cards to_pass_;
    bool has_chosen_ = false;
    detail::Sharing sharing_;
    mutable BySeat<Suits> voids_;
    mutable bool knows_voids_ = false;
};

/// A bid: the suit to take with as trumps, or nothing to pass.
using Bid = std::optional<Suit>;

/// A Belote bot. Override what you need. By default it bids as duck does, and plays its lowest legal card.
class BelotePlayer : public BasePlayer {
public:
    /// Return one of the suits that are `legal`, to take with it as trumps, or std::nullopt to pass.
    virtual Bid bid(const Suits& legal) {
        using namespace detail;
        for (Suit suit : legal) {
            const Mask trumps = (mask_of(hand_) | mask_of(turned_)) & mask_of(suit);
            if (count(trumps) + count(trumps & mask_of({"Jc", "Jd", "Jh", "Js"})) >= 4) return suit;
        }
        return std::nullopt;
    }

    /// The seat opposite mine.
    int partner() const { return seat_ ^ 2; }
    /// The card that was turned up in this round. The taker gets it.
    Card turned() const { return turned_; }
    /// The seat that holds it: nothing until one has taken, and again once it is played.
    std::optional<int> turned_holder() const { return contains(played_, turned_) ? std::nullopt : taker_; }
    /// This round's bids so far, each with its seat.
    const std::vector<std::pair<int, Bid>>& bids() const { return bids_; }
    /// The trump suit, and the seat that took. Nothing, until one has.
    std::optional<Suit> trump() const { return trump_; }
    std::optional<int> taker() const { return taker_; }

    /// A card's points, with this round's trumps or with `trump`. (Card::points is for Hearts.)
    int worth(Card card, std::optional<Suit> trump = std::nullopt) const {
        constexpr std::array<int, 8> in_trumps{0, 0, 3, 4, 10, 11, 14, 20};
        constexpr std::array<int, 8> in_others{0, 0, 0, 2, 3, 4, 10, 11};
        const Suit trumps = trump_or(trump);
        return (card.suit() == trumps ? in_trumps : in_others)[strength(card, trumps)];
    }

    /// The card that is winning these, which are in the order played.
    Card winning_card(const Cards& trick, std::optional<Suit> trump = std::nullopt) const {
        if (trick.empty()) throw std::invalid_argument("an empty trick has no winning card");
        const Suit trumps = trump_or(trump);
        return highest(trick, [&](Card card) {
            return strength(card, trumps) + (card.suit() == trumps ? 16 : card.suit() == trick[0].suit() ? 8 : 0);
        });
    }

    /// For each seat, the cards that its play has shown it does not hold: by not following, trumping or beating.
    const BySeat<Cards>& lacks() const {
        using namespace detail;
        if (std::exchange(knows_lacks_, true)) return lacks_;
        BySeat<Mask> lacking{};
        for (int at = 0; at < static_cast<int>(played_.size()); ++at)
            for (Mask cards : duties({played_.begin() + (at - at % 4), played_.begin() + at})) {
                if ((cards & mask_of(played_[at])) != 0) break;
                lacking[player_of(at)] |= cards & belote_deck;
            }
        for (int seat = 0; seat < 4; ++seat) lacks_[seat] = cards_in(lacking[seat]);
        return lacks_;
    }

private:
    static constexpr detail::Mask belote_deck = detail::deck & ~(detail::mask_of("7c") - 1);

    void note_line(const detail::Line& line) final {
        knows_lacks_ = false;
        if (line.verb() == "DEAL") {
            turned_ = line.card(line.field("turned"));
            bids_.clear();
            trump_.reset();
            taker_.reset();
        } else if (line.verb() == "CALL") {
            bids_.emplace_back(line.seat(line.word(0)), line.word(1) == "pass" ? Bid() : line.suit(line.word(1)));
        } else if (line.verb() == "HAND") {
            trump_ = line.suit(line.field("trump"));
            taker_ = line.seat(line.field("taker"));
        } else if (line.verb() == "TRICK") {
            points_[tricks_.back().winner ^ 2] += tricks_.back().points;
            if (const std::string_view holder = line.field("belote"); !holder.empty())
                for (int seat : {line.seat(holder), line.seat(holder) ^ 2}) points_[seat] += 20;
        }
    }

    std::string answer_line(const detail::Line& line) final {
        if (line.verb() != "BID") return {};
        Suits legal;
        for (std::string_view rest = line.field("legal"); !rest.empty();)
            if (const std::string_view word = detail::take_word(rest, ","); word != "pass")
                legal.push_back(line.suit(word));
        const Bid answer = bid(legal);
        return answer ? std::string(1, letter(*answer)) : "pass";
    }

    Suit trump_or(std::optional<Suit> given) const {
        if (!given && !trump_)
            throw std::invalid_argument("until a seat has taken, name the trumps, as in Suit::hearts");
        return given ? *given : *trump_;
    }

    /// Its place in its suit, from 0 for the weakest.
    static int strength(Card card, Suit trump) {
        const std::string_view order = card.suit() == trump ? "78QKTA9J" : "789JQKTA";
        if (card.rank() < 7) throw std::invalid_argument("Belote has no card " + card.name());
        return static_cast<int>(order.find(Card::ranks[card.rank() - 2]));
    }

    /// Sets of cards, most pressing first. The next seat must play from the first of which it holds any.
    std::vector<detail::Mask> duties(const Cards& trick) const {
        using namespace detail;
        if (trick.empty()) return {};
        const Suit trumps = trump_or({});
        const Card winning = winning_card(trick);
        Mask overtrumps = 0;
        for (Card card : cards_in(winning.suit() == trumps ? mask_of(trumps) & belote_deck : 0))
            if (strength(card, trumps) > strength(winning, trumps)) overtrumps |= mask_of(card);
        if (trick[0].suit() == trumps) return {overtrumps, mask_of(trumps)};
        if (trick.size() > 1 && winning == trick[trick.size() - 2]) return {mask_of(trick[0].suit())};
        return {mask_of(trick[0].suit()), overtrumps, mask_of(trumps)};
    }

    Card turned_;
    std::vector<std::pair<int, Bid>> bids_;
    std::optional<Suit> trump_;
    std::optional<int> taker_;
    mutable BySeat<Cards> lacks_;
    mutable bool knows_lacks_ = false;
};

namespace detail {

// ---- What differs between Windows and POSIX ----

#ifdef _WIN32
using Handle = SOCKET;
constexpr Handle no_handle = INVALID_SOCKET;
inline void start_sockets() {
    WSADATA unused;
    WSAStartup(MAKEWORD(2, 2), &unused);
}
inline void close_socket(Handle handle) { closesocket(handle); }
inline bool was_refused() { return WSAGetLastError() == WSAECONNREFUSED; }
inline DWORD as_timeout(int seconds) { return seconds * 1000; }
inline void sleep_ms(int ms) { Sleep(ms); }
#else
using Handle = int;
constexpr Handle no_handle = -1;
inline void start_sockets() { std::signal(SIGPIPE, SIG_IGN); }
inline void close_socket(Handle handle) { close(handle); }
inline bool was_refused() { return errno == ECONNREFUSED; }
inline timeval as_timeout(int seconds) { return {seconds, 0}; }
inline void sleep_ms(int ms) { poll(nullptr, 0, ms); }
#endif

using Bytes = std::array<char, 8192>;
inline long receive(Handle handle, Bytes& bytes) {
    return recv(handle, bytes.data(), static_cast<int>(bytes.size()), 0);
}

// ---- From lines to a player's methods ----

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC push_options
#pragma GCC optimize("O0")
#endif

/// A class of bot, as `run` needs it.
struct Kind {
    std::unique_ptr<BasePlayer> (*make)();
    bool is_belote;
};

inline void check_rules(const Kind& kind, std::string_view rules) {
    if (kind.is_belote && rules != "belote") fail({"a BelotePlayer cannot play this game; ask for --rules belote"});
}

/// From the server's lines to a player's methods, across the games of one connection.
class Driver {
public:
    explicit Driver(Kind kind) : kind_(kind) {}

    /// Returns the line that answers a prompt, or else nothing. Any verb that it does not know is ignored.
    std::string hear(const Line& line) {
        const std::string_view verb = line.verb();
        if (verb == "GAME") seat_player(line);
        if (!player_) return {};
        if (verb == "LEAD" || verb == "FOLLOW" || verb == "PASS" || verb == "BID") return answer(line);
        if (verb == "DEAL" || verb == "HAND") take_cards(line);
        if (verb == "TRICK") finish_trick(line);
        player_->note_line(line);
        if (verb == "HAND") player_->take_hand(line.cards_from(0));
        if (verb == "TRICK") player_->end_trick(player_->tricks_.back());
        if (verb == "ROUND") finish_round(line);
        if (verb == "FAULT" && line.field("rerun").empty()) {
            tell({line.text(), ": the dealer chose for you, since your answer was late or not legal"});
            tell_position();
        }
        return {};
    }

    void tell_position() const {
        if (!player_ || player_->round_ == 0) return;
        const BasePlayer& player = *player_;
        tell({"The position: seat ", std::to_string(player.seat_), ", round ", std::to_string(player.round_)});
        tell({"  hand   ", to_string(player.hand_)});
        tell({"  trick  ", to_string(player.trick_)});
        tell({"  played ", to_string(player.played_)});
    }

private:
    void seat_player(const Line& line) {
        check_rules(kind_, line.field("rules"));
        player_.reset();
        seating = &line;
        player_ = kind_.make();
        seating = nullptr;
    }

    void take_cards(const Line& line) {
        player_->round_ = line.number(line.field("round"));
        player_->hand_ = cards_in(mask_of(line.cards_from(0)));
        player_->tricks_.clear();
        player_->points_ = {};
        open_trick({});
    }

    void open_trick(const Cards& cards) {
        player_->played_.resize(4 * player_->tricks_.size());
        for (Card card : cards) player_->played_.push_back(card);
        player_->trick_ = cards;
    }

    void finish_trick(const Line& line) {
        Trick trick{
            {}, line.seat(line.field("leader")), line.seat(line.field("winner")), line.number(line.field("points"))};
        for (int seat = 0; seat < 4; ++seat) trick.cards[seat] = line.card(line.word(seat));
        open_trick(trick.in_order());
        player_->trick_.clear();
        player_->tricks_.push_back(trick);
        player_->points_[trick.winner] += trick.points;
        player_->hand_ = cards_in(mask_of(player_->hand_) & ~mask_of(trick.cards[player_->seat_]));
    }

    void finish_round(const Line& line) {
        BySeat<int> points{};
        std::string_view listed = line.field("points");
        for (int seat = 0; seat < 4; ++seat) {
            points[seat] = line.number(take_word(listed, ","));
            player_->totals_[seat] = line.number(line.word(seat));
        }
        player_->end_round(points, player_->totals_);
    }

    std::string answer(const Line& line) {
        const Cards trick = line.cards_from(1);
        if (trick.size() > 3 || line.field("legal").empty()) line.refuse<void>();
        const double ms = line.number(line.field("ms"));
        player_->time_left_ = ms > 0 ? std::optional((ms + line.number(line.field("bank"))) / 1000) : std::nullopt;
        open_trick(trick);
        player_->note_line(line);
        std::string word;
        if (line.verb() == "LEAD") word = player_->lead(line.cards_in("legal")).name();
        else if (line.verb() == "FOLLOW") word = player_->follow(trick, line.cards_in("legal")).name();
        else word = player_->answer_line(line);
        return word.empty() ? word : std::string("PLAY ").append(line.word(0)).append(" ").append(word).append("\n");
    }

    Kind kind_;
    std::unique_ptr<BasePlayer> player_;
};

// ---- Standard streams and TCP ----

/// Keeps the real standard output for the protocol, and sends all that the bot prints to standard error.
inline int claim_standard_output() {
    static const int wire = [] {
        const int real = dup(1);
        dup2(2, 1);
        std::fflush(stdout);
        std::setvbuf(stdout, nullptr, _IONBF, 0);
        return real;
    }();
    return wire;
}

inline std::string_view variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

/// It is known before main, so that not even a constructor's print can spoil the protocol.
inline const bool started_by_arena = !variable("ARENA_STDIO").empty() && claim_standard_output() >= 0;

/// The lines of a bot that was started with no address.
class Pipes {
public:
    static Line next() {
        std::string text;
        return Line(std::getline(std::cin, text) ? text : "BYE done");
    }
    void send(const std::string& line) const {
        if (write(wire_, line.data(), static_cast<unsigned>(line.size())) < 0) std::cin.setstate(std::ios::failbit);
    }

private:
    int wire_ = claim_standard_output();
};

/// The command line of a bot that connects by itself.
struct Options {
    std::string host = "127.0.0.1", port = "2626", address, name = "cpp-bot", rules, token, fields;
    bool allow_plain = false;

    static constexpr const char* usage =
        "usage: BOT [HOST:PORT [--name NAME] [--table NAME] [--against BOTS] [--games N] [--rules RULES]\n"
        "                      [--move-ms MS] [--token TOKEN] [--allow-plain]]\n\n"
        "It plays on that server, or with no argument on its standard streams. With no server, try: arena match .\n"
        "It has no TLS. It sends a token to another machine only with --allow-plain, for a room that you trust.\n";

    Options(int argc, const char* const* argv) {
        for (int at = 1; at < argc; ++at) {
            std::string_view value = argv[at];
            if (value == "--allow-plain") {
                allow_plain = true;
            } else if (value.substr(0, 1) != "-" && address.empty()) {
                address = value;
            } else {
                const std::string_view flag = take_word(value, "=");
                set(flag, flag == argv[at] && at + 1 < argc ? argv[++at] : value);
            }
        }
        if (address.empty()) address = host + ":" + port;
        read_address();
    }

private:
    void set(std::string_view flag, std::string_view value) {
        if (flag == "--name") name = value;
        else if (flag == "--rules") rules = value;
        else if (flag == "--token") token = value;
        else if (flag == "--move-ms") fields.append(" ms=").append(value);
        else if (flag == "--table" || flag == "--against" || flag == "--games")
            fields.append(" ").append(flag.substr(2)).append("=").append(value);
        else if (flag == "--tls") fail({"this kit has no TLS; send the bot with `arena connect`"});
        else fail({"there is no option '", flag, "'; see --help"});
        if (value.empty() || value.substr(0, 2) == "--" || value.find_first_of(" \t\r\n") != std::string_view::npos)
            fail({flag, " needs one word after it, with no space in it"});
    }

    /// HOST:PORT, HOST, :PORT, PORT or [IPv6]:PORT.
    void read_address() {
        std::string_view rest = address;
        const std::string place(take_word(rest, "#"));
        if (!rest.empty() && !allow_plain)
            fail(
                {"that address is for TLS, which this kit lacks; send the bot with `arena connect BOT ADDRESS`, "
                 "or add --allow-plain if the organiser says that the room is trusted"});
        const std::size_t colon = place.rfind(':');
        const bool has_port = colon != std::string::npos ? place.back() != ']' : number_in(place) != no_number;
        if (has_port) port = place.substr(colon + 1);
        if (!has_port || (colon != 0 && colon != std::string::npos))
            host = place.substr(0, has_port ? colon : place.size());
        if (host.size() > 2 && host[0] == '[') host = host.substr(1, host.size() - 2);
        const int number = number_in(port);
        if (host.empty() || host.find('/') != std::string::npos || number < 1 || number > 65535)
            fail({"'", place, "' is not a server's address; write HOST:PORT, as in 127.0.0.1:2626"});
        address = place;
    }
};

/// A TCP connection that is read a line at a time.
class Socket {
public:
    Socket() { start_sockets(); }
    Socket(const Socket&) = delete;
    Socket& operator=(const Socket&) = delete;
    ~Socket() { disconnect(); }

    /// Tries each of the host's addresses. Until `wait_for_ever`, nothing on it waits for more than ten seconds.
    bool open(const std::string& host, const std::string& port) {
        disconnect();
        refused_ = false;
        addrinfo wanted{};
        addrinfo* found = nullptr;
        wanted.ai_socktype = SOCK_STREAM;
        if (getaddrinfo(host.c_str(), port.c_str(), &wanted, &found) != 0) return false;
        for (const addrinfo* each = found; each != nullptr && handle_ == no_handle; each = each->ai_next) {
            handle_ = socket(each->ai_family, SOCK_STREAM, 0);
            set_up();
            loopback_ = is_loopback(*each);
            if (connect(handle_, each->ai_addr, static_cast<socklen_t>(each->ai_addrlen)) != 0) {
                refused_ = was_refused();
                disconnect();
            }
        }
        freeaddrinfo(found);
        return handle_ != no_handle;
    }
    bool refused() const { return refused_; }
    bool on_loopback() const { return loopback_; }
    void wait_for_ever() const { set(SOL_SOCKET, SO_RCVTIMEO, as_timeout(0)); }

    /// If it fails, `read_line` finds the drop.
    void send(std::string_view text) const {
        while (!text.empty()) {
            const auto sent = ::send(handle_, text.data(), static_cast<int>(text.size()), 0);
            text.remove_prefix(sent > 0 ? sent : text.size());
        }
    }

    /// A drop reads as BYE dropped. A line that is cut short, or is longer than the protocol allows, is left out.
    std::string read_line() {
        constexpr std::size_t longest = 4097;
        for (;;) {
            if (const std::size_t end = unread_.find('\n'); end != std::string::npos) {
                std::string line = unread_.substr(0, end <= longest ? end : 0);
                unread_.erase(0, end + 1);
                return line;
            }
            unread_.resize(std::min(unread_.size(), longest + 1));
            Bytes bytes{};
            const long size = receive(handle_, bytes);
            if (size <= 0) return "BYE dropped";
            unread_.append(bytes.data(), size);
        }
    }

private:
    template <class T>
    void set(int level, int option, T value) const {
        setsockopt(handle_, level, option, reinterpret_cast<const char*>(&value), sizeof value);
    }

    /// A server whose machine has vanished sends nothing, and by default that is noticed only after two hours.
    void set_up() const {
        set(SOL_SOCKET, SO_RCVTIMEO, as_timeout(10));
        set(SOL_SOCKET, SO_SNDTIMEO, as_timeout(10));
        set(IPPROTO_TCP, TCP_NODELAY, 1);
        set(SOL_SOCKET, SO_KEEPALIVE, 1);
#if defined(TCP_KEEPIDLE)
        set(IPPROTO_TCP, TCP_KEEPIDLE, 30);
#elif defined(TCP_KEEPALIVE)
        set(IPPROTO_TCP, TCP_KEEPALIVE, 30);
#endif
#if defined(TCP_KEEPINTVL) && defined(TCP_KEEPCNT)
        set(IPPROTO_TCP, TCP_KEEPINTVL, 10);
        set(IPPROTO_TCP, TCP_KEEPCNT, 3);
#endif
    }

    static bool is_loopback(const addrinfo& address) {
        std::array<char, 64> digits{};
        getnameinfo(address.ai_addr, static_cast<socklen_t>(address.ai_addrlen), digits.data(), 64, nullptr, 0,
                    NI_NUMERICHOST);
        const std::string_view text = digits.data();
        return text == "::1" || text.substr(0, 4) == "127." || text.substr(0, 11) == "::ffff:127.";
    }

    void disconnect() {
        if (handle_ != no_handle) close_socket(handle_);
        handle_ = no_handle;
        unread_.clear();
    }

    Handle handle_ = no_handle;
    std::string unread_;
    bool refused_ = false, loopback_ = false;
};

/// Gives each of a server's lines once, as if the connection had never dropped.
class Connection {
public:
    Connection(Options options, const std::string& fields) : options_(std::move(options)) {
        if (!socket_.open(options_.host, options_.port))
            fail({"cannot reach ", options_.address, "; check the address, or start `arena serve`"});
        socket_.send("HELLO " + options_.name + fields + options_.fields + token_field() + "\n");
    }

    /// The last is an orderly BYE.
    Line next() {
        for (;;) {
            Line line(socket_.read_line());
            const std::string_view code = line.verb() == "BYE" ? line.word(0) : "";
            if (code == "dropped") {
                resume();
            } else if (!code.empty() && code != "done" && code != "table" && code != "shutdown") {
                fail({options_.address, " said goodbye: ", line.text()});
            } else if (!code.empty() || is_unseen(line)) {
                report(line);
                return line;
            }
        }
    }

    /// An answer is remembered, in case it is lost.
    void send(const std::string& line) {
        answer_ = line;
        socket_.send(line);
    }

private:
    std::string token_field() const {
        std::string_view rest = variable("ARENA_TOKEN");
        const std::string_view token = options_.token.empty() ? take_word(rest, " \t\r\n") : options_.token;
        if (token.empty()) return {};
        if (socket_.on_loopback() || options_.allow_plain) return std::string(" token=").append(token);
        const char* cause =
            "this kit has no TLS, so others could read a token, and none was sent; send the bot with `arena connect`, "
            "or add --allow-plain if the organiser says that the room is trusted";
        if (!options_.token.empty()) fail({cause});
        tell({"note: ", cause});
        return {};
    }

    bool is_unseen(const Line& line) {
        const std::string_view verb = line.verb();
        if (verb == "LEAD" || verb == "FOLLOW" || verb == "PASS" || verb == "BID") {
            if (line.word(0) == turn_) {
                socket_.send(answer_);
                return false;
            }
            turn_ = line.word(0);
            return true;
        }
        if (verb == "WELCOME") {
            socket_.wait_for_ever();  // a table may be long in coming
            pause_ms_ = 0;
            return std::exchange(key_, std::string(line.field("resume"))).empty();
        }
        if (verb == "GAME") {
            if (line.field("id") != game_ || line.field("replay").empty()) seen_ = 0;
            game_ = line.field("id");
            place_ = 0;
        }
        for (std::string_view each : {"GAME", "DEAL", "CALL", "HAND", "TRICK", "ROUND", "FAULT", "END"})
            if (verb == each) {
                const bool unseen = ++place_ > seen_;
                seen_ = std::max(seen_, place_);
                return unseen;
            }
        return verb == "ERROR";
    }

    void resume() {
        if (key_.empty())
            fail({options_.address,
                  " did not welcome us; check that this is the port of `arena serve`, and whether it wants TLS"});
        if (pause_ms_ == 0) dropped_at_ = std::time(nullptr);
        for (;;) {
            sleep_ms(std::exchange(pause_ms_, std::min(1000, 2 * pause_ms_ + 10)));
            const double waited = std::difftime(std::time(nullptr), dropped_at_);
            if (waited > 60) fail({"lost ", options_.address, " for 60 s; check the network and connect again"});
            if (socket_.open(options_.host, options_.port)) break;
            if (socket_.refused() && waited > 5)
                fail({"the server at ", options_.address, " has gone; connect again when it is back"});
        }
        socket_.send("HELLO " + options_.name + " resume=" + key_ + "\n");
    }

    /// Tells the person at the terminal how it goes.
    void report(const Line& line) {
        if (line.verb() == "WELCOME") tell({"connected as ", line.word(0), "; waiting for a table"});
        if (line.verb() == "ERROR" || (line.verb() == "BYE" && line.word(0) != "done"))
            tell({"the server says: ", line.text()});
        if (line.verb() == "GAME") players_ = line.field("players");
        if (line.verb() != "END") return;
        std::string scores;
        std::string_view names = players_;
        for (int seat = 0; seat < 4; ++seat)
            scores.append(seat > 0 ? ", " : "").append(take_word(names, ",")).append(" ").append(line.word(seat));
        tell({"game ", game_, ": ", scores});
    }

    Options options_;
    Socket socket_;
    std::string key_, game_, players_, turn_, answer_;
    int seen_ = 0;   // how many of this game's lines have been given out
    int place_ = 0;  // how many have come since the latest GAME, which a resumption repeats
    std::time_t dropped_at_ = 0;
    int pause_ms_ = 0;  // 0 unless it is between a drop and the next WELCOME
};

template <class Link>
int play(Link& link, Kind kind) {
    Driver driver(kind);
    try {
        for (Line line = link.next(); line.verb() != "BYE"; line = link.next())
            if (const std::string answer = driver.hear(line); !answer.empty()) link.send(answer);
        return 0;
    } catch (const Failure&) {
        throw;
    } catch (const std::exception& error) {
        tell({"the bot threw an exception: ", error.what()});
        driver.tell_position();
        if constexpr (std::is_same_v<Link, Connection>) link.send("QUIT reason=crash\n");
        return 1;
    }
}

inline int run(Kind kind, int argc, const char* const* argv) try {
    const std::string answers = kind.is_belote ? " answers=BID" : " answers=PASS";
    if (started_by_arena || argc < 2) {
        if (isatty(0) != 0) tell({"This bot now waits for a server's lines on its standard input. See --help."});
        Pipes pipes;
        pipes.send(
            std::string("HELLO cpp-bot").append(kind.is_belote ? " rules=belote" : "").append(answers).append("\n"));
        return play(pipes, kind);
    }
    for (int at = 1; at < argc; ++at)
        if (const std::string_view each = argv[at]; each == "--help" || each == "-h")
            return std::fputs(Options::usage, stdout) < 0 ? 2 : 0;
    Options options(argc, argv);
    const std::string rules = !options.rules.empty() ? options.rules : kind.is_belote ? "belote" : "plain";
    check_rules(kind, rules);
    Connection connection(std::move(options), (rules == "plain" ? "" : " rules=" + rules) + answers);
    return play(connection, kind);
} catch (const Failure& failure) {
    tell({"arena: ", failure.what()});
    return 2;
}

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC pop_options
#endif

}  // namespace detail

/// Plays `Bot` until the server says goodbye, and returns the status to exit with.
///
/// With no argument, it speaks on the standard streams. Given HOST:PORT, it connects, and resumes after a drop.
/// When the arena starts the program, all the arguments are yours, and are not read here.
template <class Bot>
int run(int argc, const char* const* argv) {
    static_assert(std::is_convertible_v<Bot*, BasePlayer*>, "write `class Bot : public Player`, or BelotePlayer");
    const auto make = []() -> std::unique_ptr<BasePlayer> { return std::make_unique<Bot>(); };
    return detail::run({make, std::is_base_of_v<BelotePlayer, Bot>}, argc, argv);
}

}  // namespace arena
