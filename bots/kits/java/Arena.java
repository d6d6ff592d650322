// Card Arena's kit for Java 11 or later. Write your bot in a file beside this one, and leave this one as it is.
// But if your bot is in a package, add the same `package` line here. The manual is docs/kits.md.

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.math.BigInteger;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import jdk.net.ExtendedSocketOptions;

/**
 * Extend {@link Player} for Hearts or {@link BelotePlayer} for Belote, and call {@link #run} from main.
 *
 * <p>A bot inherits the names in this class, so it writes {@code Card} for {@code Arena.Card}.
 */
public abstract class Arena {
    private static final boolean STARTED_BY_ARENA = !System.getenv().getOrDefault("ARENA_STDIO", "").isEmpty();

    static {
        // A bot's class is initialised after this one, so not even its static code can spoil the protocol.
        if (STARTED_BY_ARENA) {
            System.setOut(System.err);
        }
    }

    private Arena() { }

    /**
     * Plays this class until the server says goodbye, and then ends the program.
     *
     * <p>With no argument, it speaks on the standard streams. Given HOST:PORT, it connects, and resumes after a drop.
     * When the arena starts the program, all the arguments are yours, and are not read here.
     */
    public static void run(Class<? extends BasePlayer> bot, String... arguments) {
        int status = 0;
        try {
            Driver driver = new Driver(bot);
            if (STARTED_BY_ARENA || arguments.length == 0) {
                status = driver.play(new Pipes(driver.helloFields(null)));
            } else if (List.of(arguments).contains("--help") || List.of(arguments).contains("-h")) {
                System.out.println(Options.USAGE);
            } else {
                Options options = new Options(arguments);
                status = driver.play(new Connection(options, driver.helloFields(options.rules)));
            }
        } catch (Failure failure) {
            tell("arena: " + failure.getMessage());
            status = 2;
        }
        System.exit(status);
    }

    // ---- Cards ----

    /** A suit, which prints as its letter. */
    public enum Suit {
        CLUBS, DIAMONDS, HEARTS, SPADES;

        @Override
        public String toString() {
            return "cdhs".substring(ordinal(), ordinal() + 1);
        }
    }

    /** A card, such as {@code Card.of("Td")}. There is one of each, so == works. They sort by rank, then by suit. */
    public static final class Card implements Comparable<Card> {
        private static final Card[] ALL = new Card[52];
        private static final Map<String, Card> BY_NAME = new HashMap<>();

        static {
            for (int number = 0; number < ALL.length; number++) {
                ALL[number] = new Card(number);
                BY_NAME.put(ALL[number].name, ALL[number]);
            }
        }

        private final int number;
        private final Suit suit;
        private final String name;

        private Card(int number) {
            this.number = number;
            suit = Suit.values()[number % 4];
            name = String.valueOf("23456789TJQKA".charAt(number / 4)).concat(suit.toString());
        }

        /** The card with this name: a rank and then a suit. */
        public static Card of(String name) {
            require(BY_NAME.containsKey(name), name + " is no card; write a rank and a suit, as in Td");
            return BY_NAME.get(name);
        }

        /** The card with this {@link #number}. */
        public static Card numbered(int number) {
            return ALL[number];
        }

        /** 0 for 2c, 1 for 2d, and so on to 51 for As. */
        public int number() {
            return number;
        }

        /** 2 to 14, the ace. */
        public int rank() {
            return number / 4 + 2;
        }

        public Suit suit() {
            return suit;
        }

        /** What it costs in Hearts. */
        public int points() {
            return Masks.points(Masks.of(this));
        }

        /** Whether it has this name, as in {@code card.is("Qs")}. */
        public boolean is(String other) {
            return this == of(other);
        }

        @Override
        public int compareTo(Card other) {
            return number - other.number;
        }

        @Override
        public boolean equals(Object other) {
            return this == other;
        }

        /** The same in every run, so that a HashSet of cards keeps its order when a game is played again. */
        @Override
        public int hashCode() {
            return number;
        }

        @Override
        public String toString() {
            return name;
        }
    }

    /** A finished trick. */
    public static final class Trick {
        private final List<Card> cards;
        private final int leader;
        private final int winner;
        private final int points;

        private Trick(Line line) {
            cards = List.of(line.card(line.word(0)), line.card(line.word(1)), line.card(line.word(2)),
                    line.card(line.word(3)));
            leader = line.seat(line.field("leader"));
            winner = line.seat(line.field("winner"));
            points = line.number(line.field("points"));
        }

        /** In seat order: {@code cards().get(2)} is what seat 2 played. */
        public List<Card> cards() {
            return cards;
        }

        /** The cards in the order played. */
        public List<Card> inOrder() {
            List<Card> inOrder = new ArrayList<>(cards);
            Collections.rotate(inOrder, -leader);
            return inOrder;
        }

        public int leader() {
            return leader;
        }

        public int winner() {
            return winner;
        }

        public int points() {
            return points;
        }

        @Override
        public String toString() {
            return inOrder() + " led by " + leader + ", won by " + winner + " for " + points;
        }
    }

    /** Sets of cards, with one bit for each card's number. */
    private static final class Masks {
        static final long DECK = (1L << 52) - 1;
        static final long CLUBS = 0x1111111111111L;
        static final long HEARTS = CLUBS << 2;
        static final long TWO_OF_CLUBS = 1;
        static final long JACK = 1L << 37;
        static final long QUEEN = 1L << 43;
        static final long TOP_SPADES = 1L << 47 | 1L << 51;
        static final long PENALTIES = HEARTS | QUEEN;

        static long of(Card card) {
            return 1L << card.number;
        }

        static long of(Suit suit) {
            return CLUBS << suit.ordinal();
        }

        static long of(Collection<Card> cards) {
            long mask = 0;
            for (Card card : cards) {
                mask |= of(card);
            }
            return mask;
        }

        static int points(long cards) {
            return Long.bitCount(cards & HEARTS) + 13 * Long.bitCount(cards & QUEEN);
        }

        static long firstOf(long wanted, long otherwise) {
            return wanted != 0 ? wanted : otherwise;
        }

        static Card lowest(long cards) {
            return Card.ALL[Long.numberOfTrailingZeros(cards)];
        }

        static Card highest(long cards) {
            return lowest(Long.highestOneBit(cards));
        }

        static Card any(long cards, Random random) {
            long left = cards;
            for (int skipped = random.nextInt(Long.bitCount(cards)); skipped > 0; skipped--) {
                left &= left - 1;
            }
            return lowest(left);
        }

        /** Sorted as a hand is: by suit, then by rank. */
        static List<Card> cards(long cards) {
            List<Card> list = new ArrayList<>(Long.bitCount(cards));
            for (int suit = 0; suit < 4; suit++) {
                for (long left = cards & CLUBS << suit; left != 0; left &= left - 1) {
                    list.add(lowest(left));
                }
            }
            return list;
        }

        /** The card that duck passes first: the top spades, and then the highest. */
        static Card duckPass(long hand) {
            return highest(firstOf(hand & QUEEN, firstOf(hand & TOP_SPADES, hand)));
        }
    }

    // ---- The rules of Hearts ----

    /** The switches of Hearts, which protocol.md explains. */
    public enum Switch {
        PASS, CLEAN_START, ANY_CLUB, QUEEN_BREAKS, FREE_HEARTS, SPARE_QUEEN, JACK, NO_TRICKS;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /** A set of switches. */
    public static final class Rules {
        private final String name;
        private final int switches;
        private final boolean known;

        /** From a name such as "plain" or "standard,jack". Under any other game's, there is no {@link Round}. */
        public Rules(String name) {
            this.name = name;
            Set<String> words = new TreeSet<>(List.of(name.replace("standard", "pass,clean-start").split(",")));
            int bits = 0;
            for (Switch each : Switch.values()) {
                bits |= words.remove(each.toString()) ? 1 << each.ordinal() : 0;
            }
            switches = bits;
            known = Set.of("plain").containsAll(words);
        }

        public boolean has(Switch wanted) {
            return (switches >> wanted.ordinal() & 1) != 0;
        }

        @Override
        public String toString() {
            return name;
        }

        /** How far round the table the cards of this round are passed, or 0. */
        private int seatsOn(int round) {
            return has(Switch.PASS) ? new int[] {0, 1, 3, 2}[round & 3] : 0;
        }

        private boolean breaksHearts(long played) {
            long breaking = has(Switch.QUEEN_BREAKS) ? Masks.PENALTIES : Masks.HEARTS;
            return has(Switch.FREE_HEARTS) || (played & breaking) != 0;
        }

        /** A hand of these alone may lead a heart at any time. */
        private long keptBack() {
            return has(Switch.SPARE_QUEEN) ? Masks.PENALTIES : Masks.HEARTS;
        }
    }

    /** A round of Hearts with all four hands, to play on in any way. Copy it to try a card. */
    public static final class Round {
        private final Rules rules;
        private final long[] hands;
        private final long[] taken;
        /** By the seat that gets them. */
        private final long[] passed;
        private final Card[] trick;
        private long legal;
        private Card winning;
        /** 0 once the pass is over. */
        private int seatsOn;
        private int winner;
        private int turn;
        private int plays;

        /** Round {@code number} of a game, from 13 cards for each seat. The number decides where cards are passed. */
        public Round(Rules rules, List<List<Card>> hands, int number) {
            this(rules, masksOf(hands), number);
        }

        private Round(Rules rules, long[] hands, int number) {
            require(rules.known, "a Round plays only Hearts, with the switches in protocol.md");
            require(number > 0, "rounds are counted from 1");
            this.rules = rules;
            this.hands = hands;
            taken = new long[4];
            passed = new long[4];
            trick = new Card[4];
            legal = hands[0];
            seatsOn = rules.seatsOn(number);
            if (seatsOn == 0) {
                open();
            }
        }

        private Round(Round other) {
            rules = other.rules;
            hands = other.hands.clone();
            taken = other.taken.clone();
            passed = other.passed.clone();
            trick = other.trick.clone();
            legal = other.legal;
            winning = other.winning;
            seatsOn = other.seatsOn;
            winner = other.winner;
            turn = other.turn;
            plays = other.plays;
        }

        /** Round {@code number} of a game, freshly shuffled. */
        public static Round deal(Rules rules, Random random, int number) {
            List<Card> deck = Masks.cards(Masks.DECK);
            Collections.shuffle(deck, random);
            long[] hands = new long[4];
            for (int at = 0; at < deck.size(); at++) {
                hands[at % 4] |= Masks.of(deck.get(at));
            }
            return new Round(rules, hands, number);
        }

        public Round copy() {
            return new Round(this);
        }

        /** The seat that is to pass or play. A pass is three turns of one card, and seat 0 passes first. */
        public int turn() {
            return turn;
        }

        /** What that seat may pass or play, sorted as a hand is. */
        public List<Card> legal() {
            return Masks.cards(legal);
        }

        public boolean over() {
            return legal == 0;
        }

        /** What a seat still holds. */
        public List<Card> hand(int seat) {
            return Masks.cards(hands[seat]);
        }

        public List<List<Card>> hands() {
            return List.of(hand(0), hand(1), hand(2), hand(3));
        }

        /** The open trick, in the order played. */
        public List<Card> trick() {
            return new ArrayList<>(Arrays.asList(trick).subList(0, plays % 4));
        }

        /** What each seat scores, once the round is over. Until then, the points in its tricks. */
        public int[] points() {
            int[] points = new int[4];
            boolean moon = false;
            for (int seat = 0; seat < 4; seat++) {
                points[seat] = Masks.points(taken[seat]);
                moon |= points[seat] == 26;
            }
            for (int seat = 0; seat < 4; seat++) {
                if (over() && moon) {
                    points[seat] = 26 - points[seat];
                } else if (over() && rules.has(Switch.NO_TRICKS) && taken[seat] == 0) {
                    points[seat] = -5;
                }
                if (rules.has(Switch.JACK) && (taken[seat] & Masks.JACK) != 0) {
                    points[seat] -= 10;
                }
            }
            return points;
        }

        /** Passes or plays for the seat in turn. If that is not legal, it throws IllegalArgumentException. */
        public void play(Card card) {
            if ((legal & Masks.of(card)) == 0) {
                throw new IllegalArgumentException("seat " + turn + " cannot play " + card + " (" + ruleAgainst(card)
                        + "); legal: " + legal());
            }
            advance(card);
        }

        /** The card that duck would pass or play now. */
        public Card duck() {
            require(!over(), "duck has no card: the round is over");
            if (seatsOn != 0) {
                return Masks.duckPass(legal);
            }
            if (plays % 4 == 0) {
                return Masks.lowest(legal);
            }
            if ((legal & Masks.of(winning.suit)) == 0) {
                return Masks.highest(Masks.firstOf(legal & Masks.QUEEN, Masks.firstOf(legal & Masks.HEARTS, legal)));
            }
            long under = legal & (Masks.of(winning) - 1);
            return under != 0 ? Masks.highest(under) : Masks.lowest(legal);
        }

        /** Finishes the round with duck in every seat, and returns its points. */
        public int[] playOut() {
            while (!over()) {
                advance(duck());
            }
            return points();
        }

        /** The same, with legal cards chosen at random. */
        public int[] playOut(Random random) {
            while (!over()) {
                advance(Masks.any(legal, random));
            }
            return points();
        }

        private static long[] masksOf(List<List<Card>> hands) {
            String cure = "a Round needs all 52 cards, with 13 in each of four hands";
            require(hands.size() == 4 && hands.stream().allMatch(hand -> hand.size() == 13), cure);
            long[] masks = hands.stream().mapToLong(Masks::of).toArray();
            require((masks[0] | masks[1] | masks[2] | masks[3]) == Masks.DECK, cure);
            return masks;
        }

        private void open() {
            turn = 0;
            while ((hands[turn] & Masks.TWO_OF_CLUBS) == 0) {
                turn++;
            }
            legal = hands[turn] & (rules.has(Switch.ANY_CLUB) ? Masks.CLUBS : Masks.TWO_OF_CLUBS);
        }

        private void advance(Card card) {
            hands[turn] ^= Masks.of(card);
            if (seatsOn != 0) {
                pass(card);
                return;
            }
            if (plays % 4 == 0 || card.suit == winning.suit && card.number > winning.number) {
                winning = card;
                winner = turn;
            }
            trick[plays++ % 4] = card;
            if (plays % 4 != 0) {
                turn = (turn + 1) % 4;
                long hand = hands[turn];
                boolean clean = plays < 4 && rules.has(Switch.CLEAN_START);
                long discards = clean ? Masks.firstOf(hand & ~Masks.PENALTIES, hand) : hand;
                legal = Masks.firstOf(hand & Masks.of(winning.suit), discards);
                return;
            }
            turn = winner;
            for (Card each : trick) {
                taken[turn] |= Masks.of(each);
            }
            long hand = hands[turn];
            boolean broken = rules.breaksHearts(taken[0] | taken[1] | taken[2] | taken[3]);
            legal = broken || (hand & ~rules.keptBack()) == 0 ? hand : hand & ~Masks.HEARTS;
        }

        private void pass(Card card) {
            passed[(turn + seatsOn) % 4] |= Masks.of(card);
            if (Long.bitCount(hands[turn]) == 10) {
                turn++;
            }
            if (turn < 4) {
                legal = hands[turn];
                return;
            }
            for (int seat = 0; seat < 4; seat++) {
                hands[seat] |= passed[seat];
            }
            seatsOn = 0;
            open();
        }

        private String ruleAgainst(Card card) {
            if ((hands[turn] & Masks.of(card)) == 0) {
                return over() ? "the round is over" : "not-in-hand";
            }
            if (plays == 0) {
                return rules.has(Switch.ANY_CLUB) ? "lead-a-club" : "two-of-clubs";
            }
            if (plays % 4 == 0) {
                return "hearts-not-broken";
            }
            return (legal & Masks.of(winning.suit)) != 0 ? "follow-suit" : "clean-start";
        }
    }

    /** Shares the unseen cards among three seats. It counts the ways that fit, and draws one by its place. */
    private static final class Sharing {
        private final List<Card> cards;
        private final long[] allowed;
        private final int[] sizes;
        private final long[] ways;

        Sharing(long unseen, long[] allowed, int[] sizes) {
            cards = Masks.cards(unseen);
            this.allowed = allowed;
            this.sizes = sizes;
            ways = new long[indexOf(sizes) + 1];
            ways[0] = 1;
            int[] room = new int[3];
            for (room[0] = 0; room[0] <= sizes[0]; room[0]++) {
                for (room[1] = 0; room[1] <= sizes[1]; room[1]++) {
                    for (room[2] = 0; room[2] <= sizes[2]; room[2]++) {
                        ways[indexOf(room)] += waysIf(room, 0) + waysIf(room, 1) + waysIf(room, 2);
                    }
                }
            }
            require(ways[ways.length - 1] > 0, "no deal fits the lines that this bot was told");
        }

        long[] draw(Random random) {
            long all = ways[ways.length - 1];
            long place = Long.MAX_VALUE;
            while (place >= Long.MAX_VALUE / all * all) {
                place = random.nextLong() >>> 1;
            }
            place %= all;
            long[] shares = new long[3];
            int[] room = sizes.clone();
            for (int at = cards.size() - 1; at >= 0; at--) {
                int seat = 0;
                while (place >= waysIf(room, seat)) {
                    place -= waysIf(room, seat++);
                }
                shares[seat] |= Masks.of(cards.get(at));
                room[seat]--;
            }
            return shares;
        }

        private static int indexOf(int[] room) {
            return (room[0] * 14 + room[1]) * 14 + room[2];
        }

        /** Of the ways to fill this room from the first cards, those that give the last of them to this seat. */
        private long waysIf(int[] room, int seat) {
            if (room[seat] == 0 || (allowed[seat] & Masks.of(cards.get(room[0] + room[1] + room[2] - 1))) == 0) {
                return 0;
            }
            return ways[indexOf(room) - (seat == 0 ? 14 * 14 : seat == 1 ? 14 : 1)];
        }
    }

    // ---- The classes to extend ----

    /** What the players of both games have in common. One is made for each game. Lists and arrays are your copies. */
    public abstract static class BasePlayer extends Arena {
        private final View view;

        private BasePlayer(View view) {
            this.view = view;
        }

        /** A round is played with these cards. They are in dealt order, and any that were passed to me are last. */
        public void takeHand(List<Card> hand) { }

        /** Return the card to lead. */
        public Card lead(List<Card> legal) {
            return Collections.min(legal);
        }

        /** Return the card to add to the trick, which is in the order played. */
        public Card follow(List<Card> trick, List<Card> legal) {
            return Collections.min(legal);
        }

        public void endTrick(Trick trick) { }

        /** A round is over, with this score and these running totals. */
        public void endRound(int[] points, int[] totals) { }

        /** My seat, 0 to 3. */
        public final int seat() {
            return view.seat;
        }

        public final List<String> players() {
            return new ArrayList<>(view.players);
        }

        /** The cards that I still hold, sorted by suit. */
        public final List<Card> hand() {
            return Masks.cards(view.hand);
        }

        /** The open trick, in the order played. */
        public final List<Card> trick() {
            return new ArrayList<>(view.trick());
        }

        /** This round's finished tricks. */
        public final List<Trick> tricks() {
            return new ArrayList<>(view.tricks);
        }

        /** Every card played this round, in order, those of the open trick included. */
        public final List<Card> played() {
            return new ArrayList<>(view.played);
        }

        /** The points that each seat has taken this round. In Belote they are its side's, with any belote. */
        public final int[] points() {
            return view.points.clone();
        }

        /** Each seat's total from the finished rounds. */
        public final int[] totals() {
            return view.totals.clone();
        }

        /** The seconds that this move may take from when it was asked, bank included. Empty with no clock. */
        public final OptionalDouble timeLeft() {
            return view.timeLeft;
        }

        /** Randomness from this game's seed, so that the game can be played again. */
        public final Random random() {
            return view.random;
        }
    }

    /** A Hearts bot. Override what you need. By default it passes as duck does, and plays its lowest legal card. */
    public abstract static class Player extends BasePlayer {
        private final HeartsView view;

        protected Player() {
            this(new HeartsView(Driver.SEATING.get()));
        }

        private Player(HeartsView view) {
            super(view);
            this.view = view;
        }

        /** Return three cards of the hand to pass to seat {@link #gaveTo}. */
        public List<Card> passCards(List<Card> hand) {
            List<Card> cards = new ArrayList<>();
            while (cards.size() < 3) {
                cards.add(Masks.duckPass(Masks.of(hand) & ~Masks.of(cards)));
            }
            return cards;
        }

        /** This game's switches, as in {@code rules().has(Switch.JACK)}. */
        public final Rules rules() {
            return view.rules;
        }

        /** The cards that I passed in this round. */
        public final List<Card> gave() {
            return new ArrayList<>(view.gave);
        }

        /** The cards that were passed to me in this round. */
        public final List<Card> got() {
            return new ArrayList<>(view.got);
        }

        /** The seat that I pass to in this round. Empty if it has no pass. */
        public final OptionalInt gaveTo() {
            return view.passingPartner(1);
        }

        /** The seat that passes to me in this round. Empty if it has no pass. */
        public final OptionalInt gotFrom() {
            return view.passingPartner(3);
        }

        /** Whether a finished trick has broken hearts. Under free-hearts it is always true. */
        public final boolean heartsBroken() {
            return view.rules.breaksHearts(Masks.of(view.played) ^ Masks.of(view.trick()));
        }

        /** For each seat, the suits that it has shown it is out of. */
        public final List<Set<Suit>> voids() {
            return view.voids();
        }

        /** A round with all four hands, drawn evenly from those that fit all that I know, by {@link #random}. */
        public final Round sample() {
            return view.sample();
        }
    }

    /** A bid that has been made. */
    public static final class Bid {
        private final int seat;
        private final Suit suit;

        private Bid(int seat, Suit suit) {
            this.seat = seat;
            this.suit = suit;
        }

        public int seat() {
            return seat;
        }

        /** The suit that it took with. Empty for a pass. */
        public Optional<Suit> suit() {
            return Optional.ofNullable(suit);
        }

        @Override
        public String toString() {
            return seat + ":" + (suit == null ? "pass" : suit);
        }
    }

    /** A Belote bot. Override what you need. By default it bids as duck does, and plays its lowest legal card. */
    public abstract static class BelotePlayer extends BasePlayer {
        private static final int[] IN_TRUMPS = {0, 0, 3, 4, 10, 11, 14, 20};
        private static final int[] IN_OTHERS = {0, 0, 0, 2, 3, 4, 10, 11};

        private final BeloteView view;

        protected BelotePlayer() {
            this(new BeloteView(Driver.SEATING.get()));
        }

        private BelotePlayer(BeloteView view) {
            super(view);
            this.view = view;
        }

        /** Return one of the legal suits, to take with it as trumps, or {@code Optional.empty()} to pass. */
        public Optional<Suit> bid(List<Suit> legal) {
            for (Suit suit : legal) {
                long trumps = (view.hand | Masks.of(view.turned)) & Masks.of(suit);
                if (Long.bitCount(trumps) + Long.bitCount(trumps & Masks.of(Card.of("J" + suit))) >= 4) {
                    return Optional.of(suit);
                }
            }
            return Optional.empty();
        }

        /** The seat opposite mine. */
        public final int partner() {
            return view.seat ^ 2;
        }

        /** The card that was turned up in this round. The taker gets it. */
        public final Card turned() {
            return view.turned;
        }

        /** The seat that holds it: empty until one has taken, and again once it is played. */
        public final OptionalInt turnedHolder() {
            return view.played.contains(view.turned) ? OptionalInt.empty() : view.taker;
        }

        /** This round's bids so far. */
        public final List<Bid> bids() {
            return new ArrayList<>(view.bids);
        }

        /** The trump suit, or null until a seat has taken. */
        public final Suit trump() {
            return view.trump;
        }

        /** The seat that took. Empty until one has. */
        public final OptionalInt taker() {
            return view.taker;
        }

        /** A card's points with this round's trumps. ({@link Card#points} is for Hearts.) */
        public final int worth(Card card) {
            return worth(card, view.trump);
        }

        public final int worth(Card card, Suit trump) {
            return (card.suit == trump ? IN_TRUMPS : IN_OTHERS)[BeloteView.strength(card, trump)];
        }

        /** The card that is winning these, which are in the order played. */
        public final Card winningCard(List<Card> trick) {
            return winningCard(trick, view.trump);
        }

        public final Card winningCard(List<Card> trick, Suit trump) {
            return BeloteView.winning(trick, trump);
        }

        /** For each seat, the cards that its play has shown it does not hold: by not following, trumping or beating. */
        public final List<Set<Card>> lacks() {
            return view.lacks();
        }
    }

    // ---- What a seat knows ----

    /** What a seat has been told in either game. */
    private abstract static class View {
        final int seat;
        final List<String> players;
        final Random random;
        final List<Trick> tricks = new ArrayList<>();
        final List<Card> played = new ArrayList<>();
        final int[] points = new int[4];
        final int[] totals = new int[4];
        int round;
        long hand;
        OptionalDouble timeLeft = OptionalDouble.empty();

        View(Line game) {
            seat = game.seat(game.word(0));
            players = game.list("players");
            random = new Random(game.number(game.field("seed")));
        }

        /** The answer to this game's own prompt. */
        abstract String answer(BasePlayer player, Line prompt);

        /** Takes any line, before the bot's own methods hear of it. */
        void note(Line line) {
            if (line.is("DEAL") || line.is("HAND")) {
                round = line.number(line.field("round"));
                hand = Masks.of(line.cardsFrom(0));
                tricks.clear();
                played.clear();
                Arrays.fill(points, 0);
            } else if (line.is("TRICK")) {
                Trick trick = new Trick(line);
                trick().clear();
                played.addAll(trick.inOrder());
                tricks.add(trick);
                points[trick.winner] += trick.points;
                hand &= ~Masks.of(trick.cards.get(seat));
            } else if (line.is("ROUND")) {
                Arrays.setAll(totals, each -> line.number(line.word(each)));
            } else if (line.isPrompt()) {
                double ms = line.number(line.field("ms"));
                double bank = line.number(line.field("bank"));
                timeLeft = ms > 0 ? OptionalDouble.of((ms + bank) / 1000) : OptionalDouble.empty();
                trick().clear();
                played.addAll(line.cardsFrom(1));
            }
        }

        /** The end of {@code played}, and no copy. */
        final List<Card> trick() {
            return played.subList(4 * tricks.size(), played.size());
        }

        /** The seat that played the card at this place in {@code played}. */
        final int playerOf(int at) {
            return ((at / 4 < tricks.size() ? tricks.get(at / 4).leader : seat + 4 - played.size() % 4) + at) % 4;
        }
    }

    /** What a seat knows in Hearts. */
    private static final class HeartsView extends View {
        private final Rules rules;
        private boolean passing;
        private List<Card> gave = List.of();
        private List<Card> got = List.of();
        private List<Card> toPass;
        private Sharing sharing;

        HeartsView(Line game) {
            super(game);
            rules = new Rules(game.field("rules").isEmpty() ? "plain" : game.field("rules"));
        }

        @Override
        void note(Line line) {
            super.note(line);
            sharing = null;
            if (line.is("DEAL") || line.is("HAND")) {
                passing = line.is("DEAL");
                gave = line.cardsIn("gave");
                got = line.cardsIn("got");
                toPass = null;
            }
        }

        /** The bot is asked once for all three. After a fault, the dealer may have passed one of them already. */
        @Override
        String answer(BasePlayer player, Line prompt) {
            if (toPass == null) {
                List<Card> cards = ((Player) player).passCards(Masks.cards(hand));
                require(cards != null && cards.size() == 3 && Long.bitCount(Masks.of(cards)) == 3,
                        "passCards returned " + cards + "; it must return three different cards of the hand");
                toPass = new ArrayList<>(cards);
            }
            long legal = Masks.of(prompt.cardsIn("legal"));
            for (Card card : toPass) {
                if ((Masks.of(card) & (legal | ~hand)) != 0) {
                    toPass.removeAll(Masks.cards(Masks.of(card) & ~hand)); // the dealer will say so, once
                    return card.name;
                }
            }
            return Masks.duckPass(legal).name;
        }

        OptionalInt passingPartner(int way) {
            int seatsOn = rules.seatsOn(round);
            return seatsOn != 0 ? OptionalInt.of((seat + way * seatsOn) % 4) : OptionalInt.empty();
        }

        List<Set<Suit>> voids() {
            List<Set<Suit>> voids = new ArrayList<>();
            for (long shown : shownLacking()) {
                // A seat that holds only penalties has no spade, once the queen has gone.
                long lacks = shown | ((shown | Masks.PENALTIES) == Masks.DECK ? Masks.of(played) & Masks.QUEEN : 0);
                Set<Suit> suits = EnumSet.allOf(Suit.class);
                suits.removeIf(suit -> (Masks.of(suit) & ~lacks) != 0);
                voids.add(suits);
            }
            return voids;
        }

        Round sample() {
            if (round == 0 || !rules.known) {
                return Round.deal(rules, random, 1);
            }
            long[] hands = new long[4];
            hands[seat] = hand;
            for (int at = 0; at < played.size(); at++) {
                hands[playerOf(at)] |= Masks.of(played.get(at));
            }
            if (sharing == null) {
                sharing = sharingBeside(hands);
            }
            long[] shares = sharing.draw(random);
            for (int other = 0; other < 3; other++) {
                hands[(seat + 1 + other) % 4] |= shares[other];
            }
            Round sample = new Round(rules, hands, passing ? round : 4); // round 4 has no pass
            while (passing && sample.turn != seat) {
                sample.play(Masks.any(sample.legal, random));
            }
            for (Card card : played) {
                sample.play(card);
            }
            return sample;
        }

        /** For each seat, the cards that the rules would have made it play if it had held any. */
        private long[] shownLacking() {
            long[] lacking = new long[4];
            long fallen = 0;
            for (int at = 0; at < played.size(); at++) {
                Card card = played.get(at);
                Suit led = played.get(at - at % 4).suit;
                if (at % 4 == 0 && led == Suit.HEARTS && !rules.breaksHearts(fallen)) {
                    lacking[playerOf(at)] |= Masks.DECK & ~rules.keptBack();
                }
                if (card.suit != led) {
                    lacking[playerOf(at)] |= Masks.of(led);
                }
                if (at < 4 && rules.has(Switch.CLEAN_START) && card.points() > 0) {
                    lacking[playerOf(at)] |= Masks.DECK & ~Masks.PENALTIES;
                }
                fallen |= Masks.of(card);
            }
            return lacking;
        }

        /** For the three seats after mine, beside the cards that each is seen to have had. */
        private Sharing sharingBeside(long[] seen) {
            long unseen = Masks.DECK & ~(seen[0] | seen[1] | seen[2] | seen[3]);
            long[] lacking = shownLacking();
            long[] allowed = new long[3];
            int[] sizes = new int[3];
            for (int other = 0; other < 3; other++) {
                int its = (seat + 1 + other) % 4;
                allowed[other] = unseen & ~lacking[its];
                if (its != passingPartner(1).orElse(-1)) {
                    allowed[other] &= ~Masks.of(gave);
                }
                if (!played.isEmpty() && its != playerOf(0)) {
                    allowed[other] &= ~Masks.TWO_OF_CLUBS;
                }
                sizes[other] = 13 - Long.bitCount(seen[its]);
            }
            return new Sharing(unseen, allowed, sizes);
        }
    }

    /** What a seat knows in Belote. */
    private static final class BeloteView extends View {
        private static final long DECK = Masks.DECK & -Masks.of(Card.of("7c"));

        private final List<Bid> bids = new ArrayList<>();
        private Card turned;
        private Suit trump;
        private OptionalInt taker = OptionalInt.empty();

        BeloteView(Line game) {
            super(game);
        }

        /** Its place in its suit, from 0 for the weakest. */
        static int strength(Card card, Suit trump) {
            require(trump != null, "until a seat has taken, name the trumps, as in worth(card, Suit.HEARTS)");
            if (card.rank() < 7) {
                throw new IllegalArgumentException("Belote has no card " + card);
            }
            return (card.suit == trump ? "78QKTA9J" : "789JQKTA").indexOf(card.name.charAt(0));
        }

        static Card winning(List<Card> trick, Suit trump) {
            require(!trick.isEmpty(), "an empty trick has no winning card");
            Suit led = trick.get(0).suit;
            return Collections.max(trick, Comparator.comparingInt(
                card -> strength(card, trump) + (card.suit == trump ? 16 : card.suit == led ? 8 : 0)));
        }

        @Override
        void note(Line line) {
            super.note(line);
            if (line.is("DEAL")) {
                turned = line.card(line.field("turned"));
                bids.clear();
                trump = null;
                taker = OptionalInt.empty();
            } else if (line.is("CALL")) {
                Suit suit = "pass".equals(line.word(1)) ? null : line.suit(line.word(1));
                bids.add(new Bid(line.seat(line.word(0)), suit));
            } else if (line.is("HAND")) {
                trump = line.suit(line.field("trump"));
                taker = OptionalInt.of(line.seat(line.field("taker")));
            } else if (line.is("TRICK")) {
                Trick trick = tricks.get(tricks.size() - 1);
                points[trick.winner ^ 2] += trick.points;
                for (String holder : line.list("belote")) {
                    points[line.seat(holder)] += 20;
                    points[line.seat(holder) ^ 2] += 20;
                }
            }
        }

        @Override
        String answer(BasePlayer player, Line prompt) {
            List<Suit> legal = new ArrayList<>();
            for (String word : prompt.list("legal")) {
                if (!"pass".equals(word)) {
                    legal.add(prompt.suit(word));
                }
            }
            Optional<Suit> bid = ((BelotePlayer) player).bid(legal);
            require(bid != null, "bid returned null; to pass, return Optional.empty()");
            return bid.isPresent() ? bid.get().toString() : "pass";
        }

        List<Set<Card>> lacks() {
            long[] lacking = new long[4];
            for (int at = 0; at < played.size(); at++) {
                for (long cards : duties(played.subList(at - at % 4, at))) {
                    if ((cards & Masks.of(played.get(at))) != 0) {
                        break;
                    }
                    lacking[playerOf(at)] |= cards & DECK;
                }
            }
            List<Set<Card>> lacks = new ArrayList<>();
            for (long cards : lacking) {
                lacks.add(new LinkedHashSet<>(Masks.cards(cards)));
            }
            return lacks;
        }

        /** Sets of cards, most pressing first. The next seat must play from the first of which it holds any. */
        private long[] duties(List<Card> trick) {
            if (trick.isEmpty()) {
                return new long[0];
            }
            Card winning = winning(trick, trump);
            Suit led = trick.get(0).suit;
            long overtrumps = 0;
            for (Card card : Masks.cards(winning.suit == trump ? Masks.of(trump) & DECK : 0)) {
                overtrumps |= strength(card, trump) > strength(winning, trump) ? Masks.of(card) : 0;
            }
            if (led == trump) {
                return new long[] {overtrumps, Masks.of(trump)};
            }
            if (trick.size() > 1 && winning == trick.get(trick.size() - 2)) {
                return new long[] {Masks.of(led)};
            }
            return new long[] {Masks.of(led), overtrumps, Masks.of(trump)};
        }
    }

    // ---- The protocol's lines ----

    /** A failure that is not in the bot's own code. Its message gives the cause and the cure. */
    private static final class Failure extends RuntimeException {
        private static final long serialVersionUID = 1;

        Failure(String message) {
            super(message);
        }
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalArgumentException(otherwise);
        }
    }

    /** Prints a line for the person, without any of a terminal's control codes. */
    private static void tell(String text) {
        System.err.println(text.replaceAll("\\p{C}", "?"));
    }

    /** One of the server's lines: a verb, positional words, and key=value fields. */
    private static final class Line {
        private static final int LONGEST = 4097;

        private final String text;
        private final List<String> words = new ArrayList<>();
        private final Map<String, String> fields = new HashMap<>();

        Line(String text) {
            this.text = text.strip();
            for (String word : this.text.split(" ")) {
                int sign = word.indexOf('=');
                if (sign >= 0) {
                    fields.put(word.substring(0, sign), word.substring(sign + 1));
                } else if (!word.isEmpty()) {
                    words.add(word);
                }
            }
        }

        /** Null at the end of input. A line that is cut short, or is longer than the protocol allows, is left out. */
        static Line read(InputStream input) throws IOException {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            for (int each = input.read(); each >= 0; each = input.read()) {
                if (each == '\n') {
                    return new Line(bytes.size() > LONGEST ? "" : bytes.toString(UTF_8));
                }
                if (bytes.size() <= LONGEST) {
                    bytes.write(each);
                }
            }
            return null;
        }

        boolean is(String verb) {
            return word(-1).equals(verb);
        }

        boolean isPrompt() {
            return is("LEAD") || is("FOLLOW") || is("PASS") || is("BID");
        }

        /** Counted from 0 after the verb. It is empty if there is none. */
        String word(int at) {
            return at + 1 < words.size() ? words.get(at + 1) : "";
        }

        /** It is empty if there is none. */
        String field(String key) {
            return fields.getOrDefault(key, "");
        }

        List<String> list(String key) {
            return field(key).isEmpty() ? List.of() : List.of(field(key).split(","));
        }

        int number(String word) {
            try {
                return Integer.parseInt(word);
            } catch (NumberFormatException error) {
                throw strange();
            }
        }

        int seat(String word) {
            check(number(word) >= 0 && number(word) < 4);
            return number(word);
        }

        Card card(String word) {
            check(Card.BY_NAME.containsKey(word));
            return Card.BY_NAME.get(word);
        }

        Suit suit(String word) {
            return card("2".concat(word)).suit;
        }

        List<Card> cardsFrom(int first) {
            return cards(words.subList(Math.min(first + 1, words.size()), words.size()));
        }

        List<Card> cardsIn(String key) {
            return cards(list(key));
        }

        void check(boolean makesSense) {
            if (!makesSense) {
                throw strange();
            }
        }

        private Failure strange() {
            return new Failure("cannot follow the line '" + text + "'; is this a Card Arena server?");
        }

        private List<Card> cards(List<String> names) {
            List<Card> cards = new ArrayList<>();
            for (String name : names) {
                cards.add(card(name));
            }
            return cards;
        }
    }

    /** Where the lines come from, and where the answers go. */
    private interface Link {
        /** Null after an orderly goodbye. */
        Line next();

        void send(String line);
    }

    /** From the server's lines to a player's methods, across the games of one connection. */
    private static final class Driver {
        /** The GAME line for the player that is being made, so that its constructor can already read its seat. */
        static final ThreadLocal<Line> SEATING = ThreadLocal.withInitial(() -> new Line("GAME 0 seed=0"));

        private final Constructor<? extends BasePlayer> constructor;
        private final boolean isBelote;
        private BasePlayer player;

        Driver(Class<? extends BasePlayer> bot) {
            isBelote = BelotePlayer.class.isAssignableFrom(bot);
            try {
                constructor = bot.getDeclaredConstructor();
                constructor.setAccessible(true);
            } catch (NoSuchMethodException error) {
                throw new Failure("cannot make a " + bot.getName() + " for each game; give it a constructor with no "
                        + "parameters, and make it static if it is inside another class");
            }
            for (String name : List.of("takeHand", "lead", "follow", "endTrick", "endRound", "passCards", "bid")) {
                checkOverride(bot, name);
            }
        }

        /** A method that is nearly an override would never be called, and the default would play in its place. */
        private static void checkOverride(Class<?> bot, String name) {
            for (Method ours : bot.getMethods()) {
                if (!ours.getName().equals(name) || ours.getDeclaringClass().getEnclosingClass() != Arena.class) {
                    continue;
                }
                for (Method own : bot.getDeclaredMethods()) {
                    if (own.getName().replace("_", "").equalsIgnoreCase(name)) {
                        throw new Failure(bot.getName() + "." + own.getName() + " would never be called; give it the "
                                + "name and the parameters of the kit's " + name + ", and mark it @Override");
                    }
                }
            }
        }

        String helloFields(String rules) {
            String wanted = rules != null ? rules : isBelote ? "belote" : "plain";
            checkRules(wanted);
            return ("plain".equals(wanted) ? "" : " rules=" + wanted) + (isBelote ? " answers=BID" : " answers=PASS");
        }

        /** Returns the status to exit with. */
        int play(Link link) {
            try {
                for (Line line = link.next(); line != null; line = link.next()) {
                    hear(line, link);
                }
                return 0;
            } catch (ReflectiveOperationException | RuntimeException | Error error) {
                Throwable cause = error instanceof InvocationTargetException ? error.getCause() : error;
                if (cause instanceof Failure) {
                    throw (Failure) cause;
                }
                cause.printStackTrace();
                tellPosition();
                if (link instanceof Connection) {
                    link.send("QUIT reason=crash");
                }
                return 1;
            }
        }

        private void checkRules(String rules) {
            if (isBelote && !"belote".equalsIgnoreCase(rules)) {
                throw new Failure("a BelotePlayer cannot play this game; ask for --rules belote");
            }
        }

        /** Any verb that it does not know is ignored. */
        private void hear(Line line, Link link) throws ReflectiveOperationException {
            if (line.is("GAME")) {
                checkRules(line.field("rules"));
                player = null;
                SEATING.set(line);
                player = constructor.newInstance();
            }
            if (player == null) {
                return;
            }
            View view = player.view;
            view.note(line);
            if (line.isPrompt()) {
                link.send(String.join(" ", "PLAY", line.word(0), answer(line)));
            } else if (line.is("HAND")) {
                player.takeHand(line.cardsFrom(0));
            } else if (line.is("TRICK")) {
                player.endTrick(view.tricks.get(view.tricks.size() - 1));
            } else if (line.is("ROUND")) {
                player.endRound(line.list("points").stream().mapToInt(line::number).toArray(), player.totals());
            } else if (line.is("FAULT") && line.field("rerun").isEmpty()) {
                tell(line.text + ": the dealer chose for you, since your answer was late or not legal");
                tellPosition();
            }
        }

        private String answer(Line prompt) {
            prompt.check(prompt.cardsFrom(1).size() < 4 && !prompt.field("legal").isEmpty());
            if (prompt.is("PASS") || prompt.is("BID")) {
                prompt.check(prompt.is("BID") == isBelote);
                return player.view.answer(player, prompt);
            }
            List<Card> legal = prompt.cardsIn("legal");
            Card card = prompt.is("LEAD") ? player.lead(legal) : player.follow(player.trick(), legal);
            require(card != null, "lead or follow returned null; it must return one of the legal cards");
            return card.name;
        }

        private void tellPosition() {
            if (player != null && player.view.round > 0) {
                tell("The position: seat " + player.seat() + ", round " + player.view.round);
                tell("  hand   " + player.hand());
                tell("  trick  " + player.trick());
                tell("  played " + player.played());
            }
        }
    }

    // ---- Standard streams and TCP ----

    /** The lines of a bot that was started with no address. All that it prints goes to standard error. */
    private static final class Pipes implements Link {
        private final OutputStream wire = new FileOutputStream(FileDescriptor.out);
        private boolean broken;

        Pipes(String fields) {
            System.setOut(System.err);
            if (!STARTED_BY_ARENA && System.console() != null) {
                tell("This bot now waits for a server's lines on its standard input. See --help.");
            }
            send("HELLO java-bot" + fields);
        }

        @Override
        public Line next() {
            try {
                Line line = broken ? null : Line.read(System.in);
                return line == null || line.is("BYE") ? null : line;
            } catch (IOException error) {
                return null;
            }
        }

        @Override
        public void send(String line) {
            try {
                wire.write(line.concat("\n").getBytes(UTF_8));
            } catch (IOException error) {
                broken = true;
            }
        }
    }

    /** The command line of a bot that connects by itself. */
    private static final class Options {
        static final String USAGE = String.join(System.lineSeparator(),
                "usage: java BOT [HOST:PORT [--name NAME] [--table NAME] [--against BOTS] [--games N] [--rules RULES]",
                "                           [--move-ms MS] [--token TOKEN] [--tls]]",
                "",
                "It plays on that server, or with no argument on its standard streams.",
                "With no server, try: arena match .");
        private static final Pattern ADDRESS = Pattern.compile("(?:\\[([^/]+)]|([^/:]*))(?::(\\d{1,5}))?");

        private String address;
        private String host = "127.0.0.1";
        private int port = 2626;
        private String fingerprint;
        private boolean tls;
        private String name = "java-bot";
        private String rules;
        private String token;
        private String fields = "";

        Options(String[] arguments) {
            for (int at = 0; at < arguments.length; at++) {
                String[] pair = arguments[at].split("=", 2);
                if ("--tls".equals(arguments[at])) {
                    tls = true;
                } else if (!arguments[at].startsWith("-") && address == null) {
                    readAddress(arguments[at].strip());
                } else if (pair.length == 2 || at + 1 == arguments.length) {
                    set(pair[0], pair.length == 2 ? pair[1] : "");
                } else {
                    at++;
                    set(pair[0], arguments[at]);
                }
            }
            if (address == null) {
                address = host + ":" + port;
            }
        }

        private void set(String flag, String value) {
            if ("--name".equals(flag)) {
                name = value;
            } else if ("--rules".equals(flag)) {
                rules = value;
            } else if ("--token".equals(flag)) {
                token = value;
            } else if (Set.of("--table", "--against", "--games", "--move-ms").contains(flag)) {
                fields += " " + flag.substring(flag.lastIndexOf('-') + 1) + "=" + value;
            } else {
                throw new Failure("there is no option '" + flag + "'; see --help");
            }
            if (!value.matches("(?!--)\\S+")) {
                throw new Failure(flag + " needs one word after it, with no space in it");
            }
        }

        /** HOST:PORT, HOST, :PORT, PORT or [IPv6]:PORT. A fingerprint may follow. */
        private void readAddress(String text) {
            String[] parts = text.split("#", 2);
            address = parts[0];
            if (parts.length == 2) {
                String mark = parts[1].replace(":", "").toLowerCase(Locale.ROOT);
                if (!mark.matches("sha256=[0-9a-f]{64}")) {
                    throw new Failure("an address must end in 64 hexadecimal digits after #sha256=; "
                            + "copy all of it again, and nothing after it");
                }
                fingerprint = mark.substring("sha256=".length());
                tls = true;
            }
            Matcher found = ADDRESS.matcher(address.matches("\\d+") ? ":" + address : address);
            if (found.matches() && found.group(3) != null) {
                port = Integer.parseInt(found.group(3));
            }
            if (!found.matches() || port < 1 || port > 65535) {
                throw new Failure("'" + address + "' is not a server's address; write HOST:PORT, as in 127.0.0.1:2626");
            }
            String named = found.group(found.group(1) != null ? 1 : 2);
            host = named.isEmpty() ? host : named;
        }
    }

    /** Trusts the one certificate that an address names. */
    private static final class Pin implements X509TrustManager {
        private final String fingerprint;

        Pin(String fingerprint) {
            this.fingerprint = fingerprint;
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String kind) throws CertificateException {
            byte[] digest;
            try {
                digest = MessageDigest.getInstance("SHA-256").digest(chain[0].getEncoded());
            } catch (GeneralSecurityException error) {
                throw new CertificateException(error);
            }
            if (!new BigInteger(1, digest).equals(new BigInteger(fingerprint, 16))) {
                throw new CertificateException("it has another certificate than its address says");
            }
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String kind) throws CertificateException {
            throw new CertificateException("a bot has no clients");
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }

    /** Gives each of a server's lines once, as if the connection had never dropped. */
    private static final class Connection implements Link {
        private static final int CONNECT_MS = 10_000;
        private static final String USE_ITS_ADDRESS = "use the organiser's whole address, with its #sha256=";
        private static final Set<String> GAME_VERBS =
                Set.of("GAME", "DEAL", "CALL", "HAND", "TRICK", "ROUND", "FAULT", "END");

        private final Options options;
        private Socket socket = new Socket();
        private InputStream input;
        private String key;
        private String game;
        private List<String> players = List.of();
        private String turn;
        private String answer;
        /** How many of this game's lines have been given out. */
        private int seen;
        /** How many have come since the latest GAME, which a resumption repeats. */
        private int place;
        private long droppedAt;
        /** 0 unless it is between a drop and the next WELCOME. */
        private long pauseMs;

        Connection(Options options, String fields) {
            this.options = options;
            try {
                open();
            } catch (SSLException error) {
                throw new Failure(options.address + " did not answer in TLS; leave TLS off if it has no certificate");
            } catch (IOException error) {
                throw new Failure("cannot reach " + options.address + "; check the address, or start `arena serve`");
            }
            write("HELLO " + options.name + fields + options.fields + tokenField());
        }

        @Override
        public Line next() {
            while (true) {
                Line line = read();
                if (line == null || line.is("BYE") && "dropped".equals(line.word(0))) {
                    resume();
                } else if (line.is("BYE")) {
                    if (!Set.of("done", "table", "shutdown").contains(line.word(0))) {
                        throw new Failure(options.address + " said goodbye: " + line.text);
                    }
                    report(line);
                    return null;
                } else if (isUnseen(line)) {
                    report(line);
                    return line;
                }
            }
        }

        /** An answer is remembered, in case it is lost. */
        @Override
        public void send(String line) {
            answer = line;
            write(line);
        }

        /** Tries each of the host's addresses. Until WELCOME, nothing waits for more than ten seconds. */
        private void open() throws IOException {
            InetAddress[] addresses = InetAddress.getAllByName(options.host);
            for (InetAddress address : addresses) {
                socket.close();
                socket = new Socket();
                try {
                    socket.connect(new InetSocketAddress(address, options.port), CONNECT_MS);
                    break;
                } catch (IOException error) {
                    if (address == addresses[addresses.length - 1]) {
                        throw error;
                    }
                }
            }
            socket.setSoTimeout(CONNECT_MS);
            socket.setTcpNoDelay(true);
            // A server whose machine has vanished sends nothing, and by default that is noticed only after two hours.
            socket.setKeepAlive(true);
            if (socket.supportedOptions().contains(ExtendedSocketOptions.TCP_KEEPIDLE)) {
                socket.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, 30);
                socket.setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, 10);
                socket.setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, 3);
            }
            if (options.tls) {
                secure();
            }
            input = new BufferedInputStream(socket.getInputStream());
        }

        private void secure() throws IOException {
            SSLContext context;
            try {
                context = SSLContext.getInstance("TLS");
                TrustManager[] pin = {new Pin(options.fingerprint)};
                context.init(null, options.fingerprint == null ? null : pin, null);
            } catch (GeneralSecurityException error) {
                throw new Failure("this Java cannot speak TLS: " + error.getMessage());
            }
            socket = context.getSocketFactory().createSocket(socket, options.host, options.port, true);
            SSLSocket tls = (SSLSocket) socket;
            SSLParameters parameters = tls.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm(options.fingerprint == null ? "HTTPS" : null);
            tls.setSSLParameters(parameters);
            try {
                tls.startHandshake();
            } catch (SSLException error) {
                if (error.getCause() instanceof CertificateException) {
                    throw new Failure("cannot trust " + options.address + ", and nothing was sent: "
                            + error.getCause().getMessage() + "; " + USE_ITS_ADDRESS);
                }
                throw error;
            }
        }

        private String tokenField() {
            String token = options.token != null ? options.token : System.getenv().getOrDefault("ARENA_TOKEN", "");
            if (token.isBlank()) {
                return "";
            }
            if (options.tls || socket.getInetAddress().isLoopbackAddress()) {
                return " token=" + token.strip().split("\\s")[0];
            }
            String cause = "the connection to " + options.address + " has no TLS, so others could read a token, "
                    + "and none was sent; " + USE_ITS_ADDRESS;
            if (options.token != null) {
                throw new Failure(cause);
            }
            tell("note: " + cause);
            return "";
        }

        /** Null once it has dropped. */
        private Line read() {
            try {
                Line line = Line.read(input);
                if (line != null && line.is("WELCOME")) {
                    socket.setSoTimeout(0); // a table may be long in coming
                }
                return line;
            } catch (IOException error) {
                return null;
            }
        }

        private void write(String line) {
            try {
                socket.getOutputStream().write(line.concat("\n").getBytes(UTF_8));
            } catch (IOException ignored) {
                // Reading finds the drop, after any goodbye that has come.
            }
        }

        private boolean isUnseen(Line line) {
            if (line.isPrompt()) {
                boolean repeated = line.word(0).equals(turn);
                if (repeated) {
                    write(answer);
                }
                turn = line.word(0);
                return !repeated;
            }
            if (line.is("WELCOME")) {
                boolean first = key == null;
                key = line.field("resume");
                pauseMs = 0;
                return first;
            }
            if (line.is("GAME")) {
                seen = line.field("id").equals(game) && !line.field("replay").isEmpty() ? seen : 0;
                game = line.field("id");
                place = 0;
            }
            if (!GAME_VERBS.contains(line.word(-1))) {
                return line.is("ERROR");
            }
            place++;
            boolean unseen = place > seen;
            seen = Math.max(seen, place);
            return unseen;
        }

        private void resume() {
            if (key == null) {
                throw new Failure(options.address + " did not welcome us; check that this is the port of "
                        + "`arena serve`, and whether it wants TLS");
            }
            if (pauseMs == 0) {
                droppedAt = System.nanoTime();
            }
            while (true) {
                LockSupport.parkNanos(pauseMs * 1_000_000);
                pauseMs = Math.min(1000, 2 * pauseMs + 10);
                double waited = (System.nanoTime() - droppedAt) / 1e9;
                if (waited > 60) {
                    throw new Failure("lost " + options.address + " for 60 s; check the network and connect again");
                }
                try {
                    open();
                    write("HELLO " + options.name + " resume=" + key);
                    return;
                } catch (IOException error) {
                    if (error instanceof ConnectException && String.valueOf(error).contains("refused") && waited > 5) {
                        throw new Failure("the server at " + options.address + " has gone; "
                                + "connect again when it is back");
                    }
                }
            }
        }

        /** Tells the person at the terminal how it goes. */
        private void report(Line line) {
            if (line.is("WELCOME")) {
                tell("connected as " + line.word(0) + "; waiting for a table");
            } else if (line.is("ERROR") || line.is("BYE") && !"done".equals(line.word(0))) {
                tell("the server says: " + line.text);
            } else if (line.is("GAME")) {
                players = line.list("players");
            } else if (line.is("END")) {
                List<String> scores = new ArrayList<>();
                for (String player : players) {
                    scores.add(player + " " + line.word(scores.size()));
                }
                tell("game " + game + ": " + String.join(", ", scores));
            }
        }
    }
}
