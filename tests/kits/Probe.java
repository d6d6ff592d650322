// Shows the tests what the Java kit's Round and sample() do. See probe.cpp, which prints the same.
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Scanner;

public class Probe extends Arena.Player {
    Probe() {
        sample().playOut();
    }

    static String spaced(Object list) {
        return list.toString().replace("[", "").replace("]", "").replace(",", "");
    }

    static String shown(Round round) {
        return spaced(round.turn() + ";" + round.legal() + ";" + round.trick() + ";" + Arrays.toString(round.points()));
    }

    static void checkRandomPlay(Round round, int seed) {
        int[] points = round.copy().playOut(new Random(seed));
        for (Random random = new Random(seed); !round.over();) {
            List<Card> legal = round.legal();
            legal.sort(null);
            round.play(legal.get(random.nextInt(legal.size())));
        }
        if (!Arrays.equals(round.points(), points)) {
            throw new IllegalArgumentException("playOut chooses otherwise");
        }
    }

    static void replay(String[] words, StringBuilder text) {
        List<Card> cards = new ArrayList<>();
        for (String word : Arrays.copyOfRange(words, 2, words.length)) {
            cards.add(Card.of(word));
        }
        List<List<Card>> hands = new ArrayList<>();
        for (int seat = 0; seat < 4; seat++) {
            hands.add(cards.subList(13 * seat, 13 * seat + 13));
        }
        Round round = new Round(new Rules(words[0]), hands, Integer.parseInt(words[1]));
        checkRandomPlay(round.copy(), cards.get(0).number());
        text.append(spaced(Arrays.toString(round.copy().playOut())));
        for (Card card : cards.subList(52, cards.size())) {
            text.append('|').append(shown(round)).append(';').append(round.duck());
            round.play(card);
        }
        text.append('|').append(shown(round)).append(';');
    }

    static void timeRounds() {
        Random random = new Random(1);
        Rules plain = new Rules("plain");
        double rounds = 0;
        double points = 0;
        long start = System.nanoTime();
        for (; System.nanoTime() - start < 1e9; rounds++) {
            points += Round.deal(plain, random, 1).playOut(random)[0];
        }
        System.out.println(rounds + " " + points / rounds);
    }

    @Override
    public void takeHand(List<Card> hand) {
        sample().playOut();
    }

    @Override
    public void endTrick(Trick trick) {
        sample().playOut();
    }

    @Override
    public void endRound(int[] points, int[] totals) {
        if (!Arrays.equals(sample().points(), points)) {
            throw new IllegalStateException("a finished round's sample has another score");
        }
    }

    @Override
    public Card lead(List<Card> legal) {
        StringBuilder text = new StringBuilder();
        for (int drawn = 0; drawn < timeLeft().orElse(0); drawn++) {
            Round world = sample();
            text.append(shown(world));
            world.hands().forEach(hand -> text.append(';').append(spaced(hand)));
            text.append('|');
        }
        System.out.println(text);
        return legal.get(0);
    }

    @Override
    public Card follow(List<Card> trick, List<Card> legal) {
        return lead(legal);
    }

    @Override
    public List<Card> passCards(List<Card> hand) {
        lead(hand);
        return super.passCards(hand);
    }

    public static void main(String[] arguments) {
        if (arguments.length == 0) {
            run(Probe.class);
        } else if ("time".equals(arguments[0])) {
            timeRounds();
            return;
        }
        for (Scanner input = new Scanner(System.in); input.hasNextLine();) {
            StringBuilder text = new StringBuilder();
            try {
                replay(input.nextLine().split(" "), text);
            } catch (IllegalArgumentException error) {
                text.append("|refused: ").append(spaced(error.getMessage()));
            }
            System.out.println(text);
        }
    }
}
