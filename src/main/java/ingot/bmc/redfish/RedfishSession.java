package ingot.bmc.redfish;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.bmc.BmcException;
import ingot.secrets.Credentials;
import ingot.status.report.BmcFault.Kind;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Deque;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sends authenticated requests to a BMC, and logs in when it must. Within one call, it never repeats a password that
 * the BMC may have refused.
 */
final class RedfishSession {
    static final String ROOT = "/redfish/v1/";

    private static final String SERVICE = "/redfish/v1/SessionService";
    private static final String USUAL_LOGIN = SERVICE + "/Sessions";
    private static final String TOKEN = "X-Auth-Token";
    private static final Set<Integer> NO_LOGINS = Set.of(404, 405, 501);
    private static final String NO_SESSION = "NoValidSession";
    private static final Set<String> REFUSALS =
            Set.of("UnauthorizedLoginAttempt", "ResourceAtUriUnauthorized", NO_SESSION);

    /** After this many requests that the user may not make, a bare 403 causes no further login. */
    private static final int MOST_FORBIDDEN = 16;

    /**
     * How many orphans are allowed before the driver uses basic authentication until they must have expired. An orphan
     * is a login whose reply was lost. It may occupy one of the BMC's few session slots, and without its token the
     * driver can't tell it from somebody else's session.
     */
    private static final int MOST_ORPHANS = 2;

    /**
     * The limit on orphans where basic authentication is off, so that logging in is the only way. A BMC may have as few
     * as eight session slots.
     */
    private static final int MOST_ORPHANS_WITHOUT_BASIC = 6;

    private static final Duration ORPHAN_LIFE = Duration.ofMinutes(30);

    private final RedfishHttp http;
    private final Credentials credentials;
    private final InstantSource clock;
    private final Deque<Instant> orphans = new ArrayDeque<>();
    /** The requests that were forbidden with a fresh token too. */
    private final Set<String> forbidden = new HashSet<>();

    private @Nullable Login login;
    private boolean onlyBasic;
    private boolean basicWorked;
    private boolean basicFallbackRefused;
    /** Whether the next try is to ask, by basic authentication, if sessions are switched off. */
    private boolean doubtsSessions;

    private boolean askedAboutSessions;

    /** The reply in which the BMC demanded a new password, or null if it demands none. */
    private @Nullable RedfishReply demand;

    private boolean changingPassword;
    private boolean passwordOutdated;

    private record Login(String token, Optional<String> link) {}

    RedfishSession(RedfishHttp http, Credentials credentials, InstantSource clock) {
        this.http = http;
        this.credentials = credentials;
        this.clock = clock;
    }

    /** Returns a session at the same BMC for the same user, with another password. */
    RedfishSession withOtherPassword(String password) {
        return new RedfishSession(http, new Credentials(credentials.username(), password), clock);
    }

    boolean hasToken() {
        return login != null;
    }

    /** Keeps the session from offering a refused password a second time within one call, for any reason. */
    void offerPasswordOnce() {
        askedAboutSessions = true;
    }

    /** Lets requests through although the BMC demands a new password. */
    void beginPasswordChange() {
        changingPassword = true;
    }

    /** Keeps the session from offering its password again, since the BMC may now have another. A token stays in use. */
    void outdatePassword() {
        passwordOutdated = true;
    }

    /** Returns the account that the BMC named when it demanded a new password, or an empty string. */
    String expiredAccount() {
        return demand == null ? "" : demand.expiredAccount();
    }

    Future<RedfishReply> send(RedfishRequest request) {
        if (isExpired()) return reviewDemand().compose(over -> send(request));
        return sendSigned(request).compose(reply -> {
            if (demandsNewPassword(reply) && expiredAccount().isEmpty()) demand = reply;
            return isExpired() ? expired() : Future.succeededFuture(reply);
        });
    }

    private boolean isExpired() {
        return demand != null && !changingPassword;
    }

    private static boolean demandsNewPassword(RedfishReply reply) {
        return !reply.ok() && reply.demandsNewPassword();
    }

    /**
     * Fails if the BMC still demands a new password, which it is asked with the token and not with another login.
     * Otherwise the session ends, because a BMC may restrict it for as long as it lasts.
     */
    private Future<Void> reviewDemand() {
        String account = expiredAccount();
        Future<Boolean> over = login == null
                ? Future.succeededFuture(true)
                : sendWith(login, RedfishRequest.get(account.isEmpty() ? ROOT + "Systems" : account))
                        .map(reply -> showsNoDemand(reply, account));
        return over.compose(ended -> {
            if (!ended) return expired();
            demand = null;
            return logOut();
        });
    }

    private static boolean showsNoDemand(RedfishReply reply, String account) {
        if (reply.demandsNewPassword()) return false;
        if (!reply.ok()) return reply.status() == 401 || reply.messages().contains(NO_SESSION);
        return account.isEmpty() || !reply.body().path("PasswordChangeRequired").asBoolean(true);
    }

    private static <T> Future<T> expired() {
        return Future.failedFuture(new BmcException(
                Kind.PASSWORD_EXPIRED, "The BMC allows nothing until the account's password is changed."));
    }

    private Future<RedfishReply> sendSigned(RedfishRequest request) {
        if (login == null) return logInAndSend(request);
        // Firmware is not sent again on the word of a status alone.
        if (request.payload() != null) return sendWith(login, request);
        // A 401 or a 403 means that the BMC did nothing, so even a write may be sent again.
        return sendWith(login, request)
                .compose(reply -> mayHaveLapsed(request, reply)
                        ? logOut().compose(out -> logInAndSend(request)).onSuccess(again -> {
                            if (again.status() == 403) forbidden.add(routeOf(request));
                        })
                        : Future.succeededFuture(reply));
    }

    /** Whether the reply may mean that the token has lapsed. Some BMCs say so with a 403. */
    private boolean mayHaveLapsed(RedfishRequest request, RedfishReply reply) {
        if (demandsNewPassword(reply)) return false;
        if (reply.status() != 403 || reply.busy()) return reply.status() == 401;
        return reply.messages().contains(NO_SESSION)
                || (demand == null && forbidden.size() < MOST_FORBIDDEN && !forbidden.contains(routeOf(request)));
    }

    private static String routeOf(RedfishRequest request) {
        return request.method() + " " + request.link();
    }

    /** Ends the session, if there is one. The returned future never fails. */
    Future<Void> logOut() {
        Login ended = login;
        login = null;
        if (ended == null || ended.link().isEmpty()) return Future.succeededFuture();
        // Repeating the request is safe, because the token can delete nothing once the session is gone.
        return http.sendUntilAnswered(RedfishRequest.delete(ended.link().get()).with(TOKEN, ended.token()))
                .<Void>mapEmpty()
                .otherwiseEmpty();
    }

    private Future<RedfishReply> sendWith(Login current, RedfishRequest request) {
        RedfishRequest signed = request.with(TOKEN, current.token());
        return request.isRead() ? http.sendUntilAnswered(signed) : http.sendOnce(signed);
    }

    private Future<RedfishReply> logInAndSend(RedfishRequest request) {
        if (passwordOutdated) return Future.failedFuture(new RedfishErrors.Lost(false));
        orphans.removeIf(since -> since.plus(ORPHAN_LIFE).isBefore(clock.instant()));
        if (onlyBasic || (orphans.size() >= MOST_ORPHANS && !basicFallbackRefused)) return sendBasic(request);
        if (orphans.size() >= MOST_ORPHANS_WITHOUT_BASIC) {
            return Future.failedFuture(new BmcException(
                    Kind.BUSY, "Logins that went unanswered may occupy most of the BMC's sessions until they expire."));
        }
        if (doubtsSessions) return askAboutSessions().compose(done -> logInAndSend(request));
        // The root is read before every login, so that no login is sent to a dead BMC or over a stale connection.
        return http.sendUntilAnswered(RedfishRequest.get(ROOT))
                .compose(this::logIn)
                .compose(done -> {
                    if (isExpired()) return expired();
                    return login == null ? sendBasic(request) : sendWith(login, request);
                });
    }

    private Future<Void> logIn(RedfishReply root) {
        if (root.status() == 401) return logInAt(USUAL_LOGIN);
        return root.resource("read " + ROOT).compose(found -> {
            String link = Json.link(root.body().path("Links").path("Sessions"));
            return logInAt(link.isEmpty() ? USUAL_LOGIN : link);
        });
    }

    private Future<Void> logInAt(String link) {
        var body = Json.object().put("UserName", credentials.username()).put("Password", credentials.password());
        return http.sendOnce(RedfishRequest.post(link, body)).transform(result -> {
            if (result.succeeded()) return takeLogin(result.result());
            if (RedfishErrors.is(Kind.SILENT, result.cause())) orphans.add(clock.instant());
            return Future.failedFuture(result.cause());
        });
    }

    private Future<Void> takeLogin(RedfishReply reply) {
        // The standard has a BMC demand a new password in a success, but some put the demand in an error.
        demand = reply.demandsNewPassword() ? reply : null;
        boolean admitted = reply.ok() || demand != null;
        boolean refusal = reply.status() == 401
                || reply.status() == 403
                || reply.messages().stream().anyMatch(REFUSALS::contains);
        if (refusal && !admitted && !reply.busy()) return refusedUnlessSessionsAreOff(reply);
        if (admitted && !reply.header(TOKEN).isEmpty()) {
            login = new Login(
                    reply.header(TOKEN),
                    Stream.of(reply.header("Location"), Json.link(reply.body()))
                            // Behind NAT or a DNS alias, a BMC names itself by another address than the driver uses.
                            .map(BmcOrigin::withoutOrigin)
                            .filter(http::reaches)
                            .findFirst());
        } else if (demand != null) {
            // Without a token, only basic authentication can carry the change.
            onlyBasic = changingPassword;
        } else if (reply.ok() || NO_LOGINS.contains(reply.status())) {
            onlyBasic = true;
        } else {
            return reply.accepted("log in").mapEmpty();
        }
        return Future.succeededFuture();
    }

    /**
     * Handles a refused login. A BMC whose sessions are switched off refuses the right password too, and its session
     * service says so. If that can't be read without the password, the next call reads it in place of a login, because
     * refusals lock accounts. Only after a first refusal that does not blame the password is it read at once.
     */
    private Future<Void> refusedUnlessSessionsAreOff(RedfishReply refusal) {
        return http.sendOnce(RedfishRequest.get(SERVICE)).transform(read -> {
            if (read.failed()) return refused();
            onlyBasic = switchedOff(read.result());
            if (onlyBasic) return Future.succeededFuture();
            doubtsSessions = read.result().headers().getAll("WWW-Authenticate").stream()
                    .anyMatch(challenge -> Json.lowerCase(challenge).contains("basic"));
            if (!doubtsSessions || askedAboutSessions || !refusal.messages().isEmpty()) return refused();
            return askAboutSessions().compose(done -> onlyBasic ? Future.succeededFuture() : refused());
        });
    }

    private Future<Void> askAboutSessions() {
        askedAboutSessions = true;
        return http.sendOnce(withPassword(RedfishRequest.get(SERVICE))).compose(reply -> {
            doubtsSessions = false;
            if (reply.status() == 401 && !reply.demandsNewPassword()) return refused();
            onlyBasic = switchedOff(reply);
            return Future.succeededFuture();
        });
    }

    private static boolean switchedOff(RedfishReply service) {
        return service.ok() && !service.body().path("ServiceEnabled").asBoolean(true);
    }

    private RedfishRequest withPassword(RedfishRequest request) {
        byte[] pair = (credentials.username() + ":" + credentials.password()).getBytes(UTF_8);
        return request.with("Authorization", "Basic " + Base64.getEncoder().encodeToString(pair));
    }

    private Future<RedfishReply> sendBasic(RedfishRequest request) {
        RedfishRequest signed = withPassword(request);
        // An unproven password is not repeated: a lost reply may have been a refusal, and refusals lock accounts.
        Future<RedfishReply> sent =
                request.isRead() && basicWorked ? http.sendUntilAnswered(signed) : http.sendOnce(signed);
        return sent.compose(reply -> {
            if (demandsNewPassword(reply)) return Future.succeededFuture(reply);
            boolean denied = (reply.status() == 401 || reply.status() == 403) && !reply.busy();
            if (denied && !onlyBasic && !basicWorked) {
                // Basic authentication may merely be off. Only a login can tell, and the next call makes that login.
                basicFallbackRefused = true;
                return Future.failedFuture(new RedfishErrors.Lost(false));
            }
            if (denied && reply.status() == 401) return refused();
            basicWorked |= reply.ok();
            return Future.succeededFuture(reply);
        });
    }

    private <T> Future<T> refused() {
        // The cause may be that basic authentication has been switched off, so the next try is a login again.
        onlyBasic = false;
        basicWorked = false;
        basicFallbackRefused = false;
        orphans.clear();
        return Future.failedFuture(new BmcException(Kind.LOGIN_REFUSED, "The BMC refused the user name or password."));
    }
}
