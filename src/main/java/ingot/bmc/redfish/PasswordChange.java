package ingot.bmc.redfish;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.bmc.BmcException;
import ingot.bmc.PasswordRefusals;
import ingot.bmc.PasswordTrial;
import ingot.secrets.Credentials;
import ingot.status.report.BmcFault.Kind;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Changes the password of the account that a driver logs in with, and checks that the new password works. */
final class PasswordChange {
    private static final String USUAL_SERVICE = RedfishSession.ROOT + "AccountService";
    private static final String PURPOSE = "change the password";

    private final RedfishHttp http;
    private final RedfishSession session;
    private final Resources resources;
    private final RedfishWrites writes;
    private final Credentials credentials;

    PasswordChange(
            RedfishHttp http,
            RedfishSession session,
            Resources resources,
            RedfishWrites writes,
            Credentials credentials) {
        this.http = http;
        this.session = session;
        this.resources = resources;
        this.writes = writes;
        this.credentials = credentials;
    }

    Future<Void> to(String password) {
        session.beginPasswordChange();
        return read(RedfishSession.ROOT)
                .compose(root -> read(linkOr(root.body().path("AccountService"), USUAL_SERVICE)))
                .compose(service -> {
                    var rule = new PasswordRule(service.body(), credentials.password(), password);
                    // A BMC might shorten such a password instead of refusing it.
                    if (rule.isTooLong()) return Future.failedFuture(rule.tooLong());
                    if (!session.hasToken() && !rule.statesALimit() && PasswordTrial.mayBeShortened(password))
                        return Future.failedFuture(new BmcException(
                                Kind.PASSWORD_REFUSED,
                                "The BMC gives no session and states no limit, so a shortened password could not be"
                                        + " undone. ingot gives it at most 16 bytes."));
                    return findAccount(service).compose(account -> change(account, password, rule));
                });
    }

    private static String linkOr(JsonNode reference, String usual) {
        return Json.link(reference).isEmpty() ? usual : Json.link(reference);
    }

    /** Reads a resource that may be forbidden or missing. Only trouble that may pass fails the call. */
    private Future<RedfishReply> read(String link) {
        return session.send(RedfishRequest.get(link))
                .compose(reply -> reply.busy() || (reply.status() >= 500 && reply.status() != 501)
                        ? reply.accepted("read its accounts")
                        : Future.succeededFuture(reply));
    }

    private Future<RedfishReply> findAccount(RedfishReply service) {
        return namedAccount()
                .compose(named -> named.isPresent() ? Future.succeededFuture(named) : listedAccount(service))
                .map(found -> found.orElseThrow(PasswordRefusals::noAccount));
    }

    /** Returns the account that the BMC named in its demand for a new password, unless that is another user's. */
    private Future<Optional<RedfishReply>> namedAccount() {
        String link = session.expiredAccount();
        if (link.isEmpty()) return Future.succeededFuture(Optional.empty());
        return read(link).map(account -> {
            if (!account.demandsNewPassword() || account.ok())
                return Optional.of(account).filter(this::isOwn);
            // The BMC hides even this account, and so its ETag, until the password is changed.
            MultiMap anyTag = MultiMap.caseInsensitiveMultiMap().add("ETag", "*");
            return Optional.of(new RedfishReply(account.path(), 200, anyTag, Json.MISSING));
        });
    }

    /** Searches the listed accounts. If the BMC lists none, it searches where vendors keep the factory's account. */
    private Future<Optional<RedfishReply>> listedAccount(RedfishReply service) {
        String accounts = linkOr(service.body().path("Accounts"), USUAL_SERVICE + "/Accounts");
        String name = URLEncoder.encode(credentials.username(), UTF_8).replace("+", "%20");
        return read(accounts)
                .compose(page -> resources.listFrom(page.body(), listed -> false))
                .map(members -> members.isEmpty()
                        ? Stream.of(name, "1", "2").map(id -> Json.withoutSlash(accounts) + "/" + id)
                        : members.stream().map(Json::link).filter(http::reaches))
                .compose(links -> firstOwn(links.limit(Resources.MOST_FETCHED).toList()));
    }

    private Future<Optional<RedfishReply>> firstOwn(List<String> links) {
        if (links.isEmpty()) return Future.succeededFuture(Optional.empty());
        return read(links.get(0))
                .compose(account -> isOwn(account)
                        ? Future.succeededFuture(Optional.of(account))
                        : firstOwn(links.subList(1, links.size())));
    }

    private boolean isOwn(RedfishReply account) {
        return account.ok()
                && credentials.username().equals(account.body().path("UserName").textValue());
    }

    private Future<RedfishReply> patch(RedfishReply account, String password) {
        return writes.sendPatch(account, Json.object().put("Password", password));
    }

    private Future<Void> change(RedfishReply account, String password, PasswordRule rule) {
        var trial = new PasswordTrial(() -> logIn(account, password), Future::succeededFuture, () -> restore(account));
        return patch(account, password)
                .andThen(sent -> session.outdatePassword())
                .compose(
                        reply -> judge(reply, password, rule, trial),
                        // The request may never have arrived, so a refused login does not make this a refusal.
                        error -> RedfishErrors.is(Kind.SILENT, error)
                                ? trial.verify(password, restored -> error)
                                : Future.failedFuture(error));
    }

    /** Some BMCs wrap a success in an error body, and some do the reverse, so only a login can tell. */
    private Future<Void> judge(RedfishReply reply, String password, PasswordRule rule, PasswordTrial trial) {
        if (reply.ok()) {
            return finish(reply, rule)
                    .compose(
                            done -> trial.verify(
                                    password,
                                    restored -> rule.complains(reply)
                                            ? rule.refusal(reply)
                                            : PasswordRefusals.unusable(restored)),
                            error -> RedfishErrors.is(Kind.PASSWORD_REFUSED, error)
                                    ? Future.failedFuture(error)
                                    : trial.verify(password, restored -> error));
        }
        // Some BMCs refuse a weak password with an internal error, which may also hide a success.
        if (reply.status() == 500 && !reply.busy()) return trial.verify(password, restored -> rule.refusal(reply));
        if (reply.busy() || reply.status() == 412 || reply.status() == 428)
            return reply.accepted(PURPOSE).mapEmpty();
        return Future.failedFuture(isForbidden(reply) ? PasswordRefusals.forbidden() : rule.refusal(reply));
    }

    private static boolean isForbidden(RedfishReply reply) {
        if (reply.messages().contains("InsufficientPrivilege")) return true;
        return (reply.status() == 401 || reply.status() == 403) && !reply.complainsOf("(?i)password");
    }

    /** Waits for the task that the reply may name. A task that fails is a refusal. */
    private Future<Void> finish(RedfishReply reply, PasswordRule rule) {
        return writes.outcome(reply)
                .compose(outcome -> RedfishWrites.failed(outcome)
                        ? Future.failedFuture(rule.refusal(outcome))
                        : outcome.accepted(PURPOSE).mapEmpty());
    }

    private Future<Void> restore(RedfishReply account) {
        return patch(account, credentials.password()).compose(reply -> writes.finish(reply, PURPOSE));
    }

    /** Tries one login with the password. The pause is for BMCs that apply a change just after they have answered. */
    private Future<Void> logIn(RedfishReply account, String password) {
        RedfishSession trial = session.withOtherPassword(password);
        trial.offerPasswordOnce();
        trial.beginPasswordChange();
        return http.pause(Duration.ZERO)
                .compose(paused -> trial.send(RedfishRequest.get(account.path())))
                // With basic authentication, such an answer may come before the BMC has looked at the password.
                .compose(read -> read.busy() || read.status() >= 500
                        ? read.accepted("try the new password").<Void>mapEmpty()
                        : Future.<Void>succeededFuture())
                .eventually(trial::logOut);
    }
}
