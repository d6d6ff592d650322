// A Hearts bot. Improve choose(), and then try it with: arena match Bot.java
// Standard output is for the protocol. Print anything else to System.err.
import java.io.*;
import java.util.*;

public class Bot {
    // A card is a rank and a suit, such as "Td".
    static final Comparator<String> BY_RANK = Comparator.comparingInt(card -> "23456789TJQKA".indexOf(card.charAt(0)));
    static List<String> hand = new ArrayList<>(); // what we still hold
    static List<String> played = new ArrayList<>(); // this round's finished tricks

    // Return one card of `legal`. `trick` is in the order played, and is empty when we lead.
    static String choose(List<String> trick, List<String> legal) {
        if (!trick.isEmpty() && legal.get(0).charAt(1) != trick.get(0).charAt(1)) {
            return Collections.max(legal, BY_RANK); // we cannot win this trick, so be rid of a high card
        }
        return Collections.min(legal, BY_RANK);
    }

    // Return one card of `legal` to pass. Under rules such as --rules standard, this is called three times in a row.
    static String choosePass(List<String> legal) {
        return Collections.max(legal, BY_RANK);
    }

    static void say(String line) {
        System.out.println(line);
        System.out.flush();
    }

    public static void main(String[] arguments) throws IOException {
        if (List.of(arguments).contains("--help")) {
            say("usage: arena match Bot.java; to play on a server, see arena connect --help");
            return;
        }
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        say("HELLO java-bot answers=PASS");
        for (String line; (line = in.readLine()) != null; ) {
            List<String> words = new ArrayList<>(), legal = new ArrayList<>();
            for (String word : line.split(" ")) {
                if (!word.contains("=")) words.add(word);
                if (word.startsWith("legal=")) legal = Arrays.asList(word.substring(6).split(","));
            }
            String verb = words.remove(0);
            if (verb.equals("DEAL") || verb.equals("HAND")) {
                hand = words;
                played.clear();
            } else if (verb.equals("TRICK")) {
                hand.removeAll(words);
                played.addAll(words);
            } else if (verb.equals("PASS")) {
                say(String.join(" ", "PLAY", words.get(0), choosePass(legal)));
            } else if (verb.equals("LEAD") || verb.equals("FOLLOW")) {
                say(String.join(" ", "PLAY", words.get(0), choose(words.subList(1, words.size()), legal)));
            }
        }
    }
}
