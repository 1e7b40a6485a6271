package ingot.bmc.redfish;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.bmc.BmcException;
import ingot.status.report.BmcFault.Kind;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One HTTP reply from a BMC.
 *
 * @param path the path that gave the reply, after any redirects
 * @param body the parsed body, or a missing node if the body was not JSON
 */
public record RedfishReply(String path, int status, MultiMap headers, JsonNode body) {
    private static final Set<Integer> BUSY_STATUSES = Set.of(409, 429, 502, 503, 504);
    private static final Set<String> BUSY_MESSAGES = Set.of(
            "SessionLimitExceeded",
            "CreateLimitReachedForResource",
            "RAC0218", // iDRAC: no free session
            "SYS518", // iDRAC: data sources unavailable
            "InvalidOperationForSystemState",
            "UnableToModifyDuringSystemPOST",
            "ServiceTemporarilyUnavailable",
            "ResourceInUse");
    private static final String INFO = "@Message.ExtendedInfo";
    private static final String NEW_PASSWORD = "PasswordChangeRequired";
    private static final Pattern WORD = Pattern.compile("\\w{1,64}");

    public boolean ok() {
        return status / 100 == 2;
    }

    boolean busy() {
        return !ok() && (BUSY_STATUSES.contains(status) || messages().stream().anyMatch(BUSY_MESSAGES::contains));
    }

    /** Whether the BMC clearly will not do what was asked, as opposed to failing at it or asking for another try. */
    public boolean refused() {
        return (status / 100 == 4 || status == 501) && status != 408 && !busy() && !lapsed();
    }

    /** Whether the BMC did not recognise the login. */
    public boolean lapsed() {
        return status == 401 || (status == 403 && messages().contains("NoValidSession"));
    }

    public String header(String name) {
        return requireNonNullElse(headers.get(name), "");
    }

    /**
     * Returns the last part of each message id, most specific first. The rest is dropped, because registry names and
     * versions vary.
     */
    List<String> messages() {
        return Stream.concat(details(), Stream.of(body.path("error")))
                .map(RedfishReply::idOf)
                .filter(id -> !id.isEmpty())
                .toList();
    }

    /** Returns the last part of a message's id or an error's code, or an empty string if that is no plain word. */
    public static String idOf(JsonNode message) {
        String id = Stream.of("MessageId", "MessageID", "code")
                .filter(message::has)
                .findFirst()
                .map(field -> message.path(field).asText())
                .orElse("");
        String last = id.substring(id.lastIndexOf('.') + 1);
        return WORD.matcher(last).matches() ? last : "";
    }

    /** Returns the messages in the body. Their text and their arguments may quote a password. */
    Stream<JsonNode> details() {
        return Stream.of(
                        body.path("error").path(INFO),
                        body.path(INFO),
                        body.path("Messages"),
                        body.path("Password" + INFO))
                .flatMap(info -> info.isArray() ? info.valueStream() : Stream.of(info));
    }

    boolean demandsNewPassword() {
        return messages().contains(NEW_PASSWORD);
    }

    /** Returns the account whose password must be changed, or an empty string if the reply names none. */
    String expiredAccount() {
        return details()
                .filter(message -> idOf(message).equals(NEW_PASSWORD))
                .flatMap(message -> Json.strings(message.path("MessageArgs")).stream())
                .map(BmcOrigin::withoutOrigin)
                .filter(argument -> argument.startsWith("/") && argument.contains("/Accounts/"))
                .findFirst()
                .orElse("");
    }

    /** Returns the resource to which AMI's firmware refers a change that it refuses here, if it names one. */
    Optional<String> futureState() {
        if (ok() || !messages().contains("OperationSupportedInFutureStateURI")) return Optional.empty();
        return details()
                .flatMap(message -> Json.strings(message.path("MessageArgs")).stream())
                .filter(argument -> argument.startsWith("/"))
                .findFirst();
    }

    /**
     * Returns whether this reply is an error whose body matches the regex anywhere: in an id, its arguments or free
     * text.
     */
    boolean complainsOf(String regex) {
        return !ok() && Pattern.compile(regex).matcher(body.toString()).find();
    }

    /**
     * Returns the first message id in brackets, or an empty string if there is none. A BMC's free text is never shown,
     * because it changes from one reply to the next and may quote a password.
     */
    public String reason() {
        return messages().stream().findFirst().map(id -> " (" + id + ")").orElse("");
    }

    /**
     * Returns this reply if it is a success, and fails otherwise.
     *
     * @param purpose completes the words "a request to" in the failure's message
     */
    public Future<RedfishReply> accepted(String purpose) {
        if (ok()) return Future.succeededFuture(this);
        return Future.failedFuture(new BmcException(
                busy() ? Kind.BUSY : Kind.REJECTED,
                "The BMC answered HTTP " + status + reason() + " to a request to " + purpose + "."));
    }

    /** Returns this reply if it is a success with a resource as its body, and fails otherwise. */
    Future<RedfishReply> resource(String purpose) {
        if (ok() && !body.isObject()) {
            return RedfishErrors.rejected("The BMC's answer to a request to " + purpose + " is not a JSON object.");
        }
        // Some BMCs send an error with the status 200, and it must not be read as a resource without properties.
        if (ok() && body.has("error") && !body.has("@odata.id")) {
            return Future.failedFuture(new BmcException(
                    messages().stream().anyMatch(BUSY_MESSAGES::contains) ? Kind.BUSY : Kind.REJECTED,
                    "The BMC answered with an error" + reason() + " to a request to " + purpose + "."));
        }
        return accepted(purpose);
    }

    /** Leaves out the headers, which may contain a token. */
    @Override
    public String toString() {
        return status + " from " + path;
    }
}
