// A Belote bot. Improve bid() and choose(), and then try it with: arena match Bot.java --rules belote
// Standard output is for the protocol. Print anything else to System.err.
import java.io.*;
import java.util.*;

public class Bot {
    // A card is a rank and a suit, such as "Td".
    static final int[] OF_TRUMPS = {0, 0, 3, 4, 10, 11, 14, 20}, OF_OTHERS = {0, 0, 0, 2, 3, 4, 10, 11};
    static List<String> hand = new ArrayList<>(); // what we still hold
    static List<String> played = new ArrayList<>(); // this round's finished tricks
    static String turned = "", trump = ""; // the card that the taker gets, and this round's trump suit

    static int strength(String card, String trump) {
        return (card.endsWith(trump) ? "78QKTA9J" : "789JQKTA").indexOf(card.charAt(0));
    }

    static int worth(String card, String trump) {
        return (card.endsWith(trump) ? OF_TRUMPS : OF_OTHERS)[Math.max(strength(card, trump), 0)];
    }

    static boolean beats(String card, String other) {
        if (card.charAt(1) != other.charAt(1)) return card.endsWith(trump);
        return strength(card, trump) > strength(other, trump);
    }

    // Return one word of `legal`: "pass", or a suit such as "h" to take with it as trumps.
    static String bid(List<String> legal) {
        List<String> cards = new ArrayList<>(hand);
        cards.add(turned);
        for (String suit : legal) {
            int points = cards.stream().filter(card -> card.endsWith(suit)).mapToInt(card -> worth(card, suit)).sum();
            if (points >= 34) return suit;
        }
        return "pass";
    }

    // Return one card of `legal`. `trick` is in the order played, and is empty when we lead.
    static String choose(List<String> trick, List<String> legal) {
        String best = null;
        for (String card : trick) if (best == null || beats(card, best)) best = card;
        legal.sort(Comparator.comparingInt(card -> worth(card, trump)));
        String choice = legal.get(0);
        for (String card : legal) if (best == null || beats(card, best)) choice = card;
        return choice;
    }

    static void say(String line) {
        System.out.println(line);
        System.out.flush();
    }

    public static void main(String[] arguments) throws IOException {
        if (List.of(arguments).contains("--help")) {
            say("usage: arena match Bot.java --rules belote; to play on a server, see arena connect --help");
            return;
        }
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        say("HELLO java-bot rules=belote answers=BID");
        for (String line; (line = in.readLine()) != null; ) {
            List<String> words = new ArrayList<>(), legal = new ArrayList<>();
            for (String word : line.split(" ")) {
                if (!word.contains("=")) words.add(word);
                if (word.startsWith("turned=")) turned = word.substring(7);
                if (word.startsWith("trump=")) trump = word.substring(6);
                if (word.startsWith("legal=")) legal = Arrays.asList(word.substring(6).split(","));
            }
            String verb = words.remove(0);
            if (verb.equals("DEAL") || verb.equals("HAND")) {
                hand = words;
                played.clear();
            } else if (verb.equals("TRICK")) {
                hand.removeAll(words);
                played.addAll(words);
            } else if (verb.equals("BID")) {
                say(String.join(" ", "PLAY", words.get(0), bid(legal)));
            } else if (verb.equals("LEAD") || verb.equals("FOLLOW")) {
                say(String.join(" ", "PLAY", words.get(0), choose(words.subList(1, words.size()), legal)));
            }
        }
    }
}
