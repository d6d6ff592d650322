// A Belote bot. Improve bid() and choose(), and then try it with: arena match BeloteBot.java --rules belote
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

public class BeloteBot extends Arena.BelotePlayer {
    /**
     * Return one suit of `legal` to take with it as trumps, or Optional.empty() to pass.
     *
     * <p>If you take, you get turned(). The bids so far are in bids().
     */
    @Override
    public Optional<Suit> bid(List<Suit> legal) {
        List<Card> cards = hand();
        cards.add(turned());
        for (Suit suit : legal) {
            if (cards.stream().filter(card -> card.suit() == suit).mapToInt(card -> worth(card, suit)).sum() >= 34) {
                return Optional.of(suit);
            }
        }
        return Optional.empty();
    }

    /**
     * Return one card of `legal`. `trick` is in the order played, and is empty when you lead.
     *
     * <p>A card has a suit(). You can also read trump(), taker(), partner(), hand(), played(), lacks(), points() and
     * totals(). It is safe to print.
     */
    Card choose(List<Card> trick, List<Card> legal) {
        legal.sort(Comparator.comparingInt(this::worth));
        Card chosen = legal.get(0);
        for (Card card : legal) {
            List<Card> withIt = new ArrayList<>(trick);
            withIt.add(card);
            if (winningCard(withIt) == card) {
                chosen = card;
            }
        }
        return chosen;
    }

    @Override
    public Card lead(List<Card> legal) {
        return choose(List.of(), legal);
    }

    @Override
    public Card follow(List<Card> trick, List<Card> legal) {
        return choose(trick, legal);
    }

    public static void main(String[] arguments) {
        run(BeloteBot.class, arguments);
    }
}
