// The kit's witness: a bot that prints all that it is told, for `arena conform`. See docs/kits.md.
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;

public final class Witness {
    private Witness() { }

    /** A list has commas, a list of lists has slashes, and nothing is nothing. */
    static String spelt(Object value) {
        if (value instanceof int[]) {
            return spelt(Arrays.stream((int[]) value).boxed().collect(Collectors.toList()));
        }
        if (value instanceof Collection) {
            Collection<?> items = (Collection<?>) value;
            boolean nested = items.stream().anyMatch(each -> each instanceof Collection || each instanceof int[]);
            return items.stream().map(Witness::spelt).collect(Collectors.joining(nested ? "/" : ","));
        }
        if (value instanceof OptionalInt) {
            return spelt(((OptionalInt) value).stream().toArray());
        }
        return value == null ? "" : value.toString();
    }

    /** From keys and values in turn. */
    static String fields(Object... pairs) {
        StringBuilder text = new StringBuilder();
        for (int at = 0; at < pairs.length; at += 2) {
            text.append(' ').append(pairs[at]).append('=').append(spelt(pairs[at + 1]));
        }
        return text.toString();
    }

    static void testify(Arena.BasePlayer bot, String call, Object... given) {
        Object ms = bot.timeLeft().isPresent() ? Math.round(1000 * bot.timeLeft().getAsDouble()) : "";
        System.out.println("KNOWS" + fields("call", call, "given", List.of(given), "seat", bot.seat(),
                "players", bot.players(), "hand", bot.hand(), "played", bot.played(), "tricks", bot.tricks().size(),
                "points", bot.points(), "totals", bot.totals(), "ms", ms) + bot);
    }

    static void testify(Arena.BasePlayer bot, Arena.Trick trick) {
        int[] outcome = {trick.leader(), trick.winner(), trick.points()};
        testify(bot, "end_trick", trick.cards(), trick.inOrder(), outcome);
    }

    static final class Hearts extends Arena.Player {
        Hearts() {
            System.out.println("KNOWS" + fields("call", "new", "seat", seat(), "players", players()));
        }

        @Override
        public String toString() {
            return fields("rules", Arrays.stream(Switch.values()).filter(rules()::has).collect(Collectors.toList()),
                    "gave", gave(), "got", got(), "gave_to", gaveTo(), "got_from", gotFrom(),
                    "hearts_broken", heartsBroken() ? 1 : 0, "voids", voids());
        }

        @Override
        public List<Card> passCards(List<Card> hand) {
            testify(this, "pass_cards", hand);
            return hand.subList(0, 3);
        }

        @Override
        public void takeHand(List<Card> hand) {
            testify(this, "take_hand", hand);
        }

        @Override
        public Card lead(List<Card> legal) {
            testify(this, "lead", legal);
            return legal.get(legal.size() - 1);
        }

        @Override
        public Card follow(List<Card> trick, List<Card> legal) {
            testify(this, "follow", trick, legal);
            return legal.get(legal.size() - 1);
        }

        @Override
        public void endTrick(Trick trick) {
            testify(this, trick);
        }

        @Override
        public void endRound(int[] points, int[] totals) {
            testify(this, "end_round", points, totals);
        }
    }

    static final class Belote extends Arena.BelotePlayer {
        Belote() {
            System.out.println("KNOWS" + fields("call", "new", "seat", seat(), "players", players()));
        }

        @Override
        public String toString() {
            Suit trumps = trump() != null ? trump() : turned().suit();
            int[] worth = hand().stream().mapToInt(card -> worth(card, trumps)).toArray();
            return fields("partner", partner(), "turned", turned(), "turned_holder", turnedHolder(), "bids", bids(),
                    "trump", trump(), "taker", taker(), "worth", worth,
                    "winning", trick().isEmpty() ? null : winningCard(trick()), "lacks", lacks());
        }

        @Override
        public Optional<Suit> bid(List<Suit> legal) {
            testify(this, "bid", legal);
            return legal.stream().filter(suit -> hand().contains(Card.of("J" + suit))).findFirst();
        }

        @Override
        public void takeHand(List<Card> hand) {
            testify(this, "take_hand", hand);
        }

        @Override
        public Card lead(List<Card> legal) {
            testify(this, "lead", legal);
            return legal.get(legal.size() - 1);
        }

        @Override
        public Card follow(List<Card> trick, List<Card> legal) {
            testify(this, "follow", trick, legal);
            return legal.get(legal.size() - 1);
        }

        @Override
        public void endTrick(Trick trick) {
            testify(this, trick);
        }

        @Override
        public void endRound(int[] points, int[] totals) {
            testify(this, "end_round", points, totals);
        }
    }

    public static void main(String[] arguments) {
        Arena.run("belote".equals(System.getenv("WITNESS_GAME")) ? Belote.class : Hearts.class, arguments);
    }
}
