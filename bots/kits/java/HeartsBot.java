// A Hearts bot. Improve choose(), and then try it with: arena match HeartsBot.java
import java.util.Collections;
import java.util.List;

public class HeartsBot extends Arena.Player {
    /**
     * Return one card of `legal`. `trick` is in the order played, and is empty when you lead.
     *
     * <p>A card has rank() (2 to 14), suit() and points(). You can also read hand(), played(), voids(),
     * heartsBroken(), points() and totals(). It is safe to print.
     */
    Card choose(List<Card> trick, List<Card> legal) {
        if (!trick.isEmpty() && legal.get(0).suit() != trick.get(0).suit()) {
            return Collections.max(legal); // we cannot win this trick, so be rid of a high card
        }
        return Collections.min(legal);
    }

    /** Return three cards of `hand` to pass, under rules such as --rules standard. See also rules(). */
    @Override
    public List<Card> passCards(List<Card> hand) {
        Collections.sort(hand);
        return hand.subList(10, 13);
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
        run(HeartsBot.class, arguments);
    }
}
