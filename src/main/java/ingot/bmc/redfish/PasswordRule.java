package ingot.bmc.redfish;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.bmc.BmcException;
import ingot.status.report.BmcFault.Kind;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Says why a BMC refuses a new password, in the BMC's own words. Those words end up in Git, and a BMC may quote the
 * password in them: whole, shortened or escaped. So quoted values are hidden, and a text that still shares a few
 * characters in a row with either password is left out.
 */
final class PasswordRule {
    private static final Set<String> NO_COMPLAINTS =
            Set.of("", "Success", "AccountModified", "PasswordChangeRequired", "GeneralError", "ExtendedInfo");
    private static final Pattern HARMLESS_ARGUMENT = Pattern.compile("(#?/)?Password|\\d{0,3}");

    /** A text with a time of day would make the status change at each try. */
    private static final Pattern TIME = Pattern.compile("\\d:\\d\\d");

    private static final String HIDDEN = "[hidden]";
    private static final int TELLING_RUN = 4;
    private static final int LONGEST_TEXT = 300;
    private static final int MOST_MESSAGES = 4;
    private static final int MOST_ARGUMENTS = 8;

    private final int shortest;
    private final int longest;
    private final String wanted;
    private final List<String> passwords;

    /** Takes the limits from the account service, which may be an error or a missing node. */
    PasswordRule(JsonNode service, String present, String wanted) {
        shortest = service.path("MinPasswordLength").asInt(0);
        longest = service.path("MaxPasswordLength").asInt(0);
        this.wanted = wanted;
        passwords = Stream.of(wanted, present).filter(text -> !text.isEmpty()).toList();
    }

    boolean statesALimit() {
        return longest > 0;
    }

    boolean isTooLong() {
        return longest > 0 && wanted.codePointCount(0, wanted.length()) > longest;
    }

    BmcException tooLong() {
        return new BmcException(Kind.PASSWORD_REFUSED, "The new password is too long for the BMC." + lengths());
    }

    /** Returns whether the reply has a message that is not about success. */
    boolean complains(RedfishReply reply) {
        return !NO_COMPLAINTS.containsAll(reply.messages());
    }

    BmcException refusal(RedfishReply reply) {
        List<JsonNode> details = reply.details().filter(JsonNode::isObject).toList();
        String said = (details.isEmpty() ? List.of(reply.body().path("error")) : details)
                .stream()
                        .limit(MOST_MESSAGES)
                        .map(this::describe)
                        .filter(text -> !text.isEmpty())
                        .distinct()
                        .sorted()
                        .collect(Collectors.joining("; "));
        return new BmcException(
                Kind.PASSWORD_REFUSED,
                "The BMC refused the new password: " + (said.isEmpty() ? "HTTP " + reply.status() : said) + "."
                        + lengths());
    }

    private String lengths() {
        if (shortest > 0 && longest > 0) return " It takes %d to %d characters.".formatted(shortest, longest);
        if (shortest > 0) return " It takes at least %d characters.".formatted(shortest);
        return longest > 0 ? " It takes at most %d characters.".formatted(longest) : "";
    }

    private String describe(JsonNode message) {
        String id = RedfishReply.idOf(message);
        if (passwords.stream().anyMatch(id::contains)) id = "";
        List<String> arguments = Json.strings(message.path("MessageArgs"));
        String words = Stream.of("Message", "message", "Resolution")
                .map(field -> Json.text(message, field))
                .filter(Objects::nonNull)
                .filter(text -> text.length() <= LONGEST_TEXT && arguments.size() <= MOST_ARGUMENTS)
                .map(text -> hide(text, arguments))
                .filter(text -> !quotesPassword(text.replace(HIDDEN, "\n")))
                .filter(text -> !TIME.matcher(text).find() && !text.matches("None\\.?"))
                .collect(Collectors.joining(" "));
        return words.isEmpty() ? id : (id + " \"" + words + "\"").strip();
    }

    private String hide(String text, List<String> arguments) {
        String hidden = text;
        // Hiding a password that is a plain word would give it away, wherever the BMC happens to use that word.
        for (String password : passwords) {
            if (!password.matches("\\p{L}+")) hidden = hidden.replace(password, "\n");
        }
        for (String argument : arguments) {
            boolean sentence = argument.contains(" ") && !quotesPassword(argument);
            if (!sentence && !HARMLESS_ARGUMENT.matcher(argument).matches()) hidden = hidden.replace(argument, "\n");
        }
        return hidden.replace("\n", HIDDEN);
    }

    private boolean quotesPassword(String text) {
        String lower = Json.lowerCase(text);
        return passwords.stream()
                .map(Json::lowerCase)
                .anyMatch(
                        password -> lower.contains(password) || runsOf(password).anyMatch(lower::contains));
    }

    /** Leaves out the parts of the word "password", which is in many passwords and in nearly every rule. */
    private static Stream<String> runsOf(String password) {
        return IntStream.rangeClosed(0, password.length() - TELLING_RUN)
                .mapToObj(start -> password.substring(start, start + TELLING_RUN))
                .filter(run -> !" password ".contains(run));
    }
}
