// Tries each legal card in many deals that fit what it knows, and plays the one that costs least.
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

public class MonteCarlo extends Arena.Player {
    private static final int DEALS = 1000;

    @Override
    public Card lead(List<Card> legal) {
        long start = System.nanoTime();
        double seconds = timeLeft().orElse(Double.POSITIVE_INFINITY) / 40;
        double[] costs = new double[52];
        for (int deal = 0; deal < DEALS && legal.size() > 1; deal++) {
            Round world = sample(); // every card is tried in the same deals, so that luck cancels out
            for (Card card : legal) {
                Round trial = world.copy();
                trial.play(card);
                costs[card.number()] += cost(trial.playOut());
            }
            if (System.nanoTime() - start > seconds * 1e9) {
                break;
            }
        }
        return Collections.min(legal, Comparator.comparingDouble(card -> costs[card.number()]));
    }

    @Override
    public Card follow(List<Card> trick, List<Card> legal) {
        return lead(legal);
    }

    /** From the table's mean, so that a moon counts in our favour. */
    private double cost(int[] points) {
        return points[seat()] - (points[0] + points[1] + points[2] + points[3]) / 4.0;
    }

    public static void main(String[] arguments) {
        run(MonteCarlo.class, arguments);
    }
}
