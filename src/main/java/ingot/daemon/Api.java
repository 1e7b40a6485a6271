package ingot.daemon;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.core.JsonProcessingException;
import ingot.cluster.ClusterException;
import ingot.reconcile.Engine;
import ingot.status.FleetView;
import ingot.status.Text;
import ingot.status.file.StatusYaml;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.regex.Pattern;

/** The HTTP routes of {@code --listen}, apart from {@code /metrics}. */
public final class Api {
    public static final Pattern COMMIT_ID = Pattern.compile("\\p{XDigit}{7,40}");

    private record Answered(@JsonUnwrapped FleetView view, boolean containsRevision) {}

    private Api() {}

    public static void mount(Router router, Provisioner provisioner) {
        Engine engine = provisioner.engine();
        router.get("/healthz").handler(request -> text(request, 200, "ok"));
        router.get("/readyz").handler(request -> {
            FleetView view = engine.view();
            if (!view.commit().isEmpty()) text(request, 200, "ok");
            else
                text(
                        request,
                        503,
                        view.obstacle() == null
                                ? "The first fetch has not ended."
                                : view.obstacle().message());
        });
        router.post("/webhook")
                .handler(new Webhook(provisioner.settings().guards().webhookSecret(), engine::nudge, Webhook.PATIENCE));
        router.get("/api/v1/status")
                .handler(request -> {
                    if (LocalRequests.isDirect(request.request())) request.next();
                    else requireToken(request, provisioner.token());
                })
                .blockingHandler(request -> status(request, provisioner), false);
        // Routes are tried in order, so every API route after this one needs the token.
        router.route("/api/*").handler(request -> requireToken(request, provisioner.token()));
        provisioner.hostRoutes().mount(router);
        router.get("/api/v1/clusters/:name/kubeconfig").handler(request -> kubeconfig(request, engine));
    }

    private static void requireToken(RoutingContext request, ApiToken token) {
        if (token.admits(request.request().getHeader("Authorization"))) {
            request.next();
        } else {
            request.response().putHeader("WWW-Authenticate", "Bearer");
            text(request, 401, "This needs the daemon's API token, as a bearer token.");
        }
    }

    private static void status(RoutingContext request, Provisioner provisioner) {
        FleetView view = provisioner.engine().view();
        String revision = request.queryParams().get("revision");
        if (revision == null) json(request, view);
        else if (!COMMIT_ID.matcher(revision).matches())
            text(request, 400, "revision must be a commit's id, or at least its first 7 digits.");
        else json(request, new Answered(view, provisioner.answers(view, revision)));
    }

    private static void kubeconfig(RoutingContext request, Engine engine) {
        String name = request.pathParam("name");
        String seconds = requireNonNullElse(request.queryParams().get("validFor"), "2592000");
        if (!engine.view().clusters().containsKey(name)) {
            text(request, 404, "The daemon knows no cluster named '" + Text.plain(name) + "'.");
        } else if (!seconds.matches("[1-9]\\d{0,8}")) {
            text(request, 400, "validFor must be a number of seconds, of at most nine digits.");
        } else {
            Future.fromCompletionStage(
                            engine.kubeconfig(name, Duration.ofSeconds(Long.parseLong(seconds))),
                            Vertx.currentContext())
                    .onSuccess(kubeconfig -> text(request, 200, kubeconfig.stripTrailing()))
                    .onFailure(error -> {
                        if (error.getCause() instanceof ClusterException refusal)
                            text(request, 409, String.valueOf(refusal.getMessage()));
                        else request.fail(error);
                    });
        }
    }

    static void text(RoutingContext request, int status, String line) {
        request.response()
                .setStatusCode(status)
                .putHeader("Content-Type", "text/plain; charset=utf-8")
                .send(line + "\n");
    }

    static void json(RoutingContext request, Object body) {
        try {
            request.response()
                    .putHeader("Content-Type", "application/json")
                    .send(StatusYaml.JSON.writeValueAsString(body));
        } catch (JsonProcessingException e) {
            request.fail(e);
        }
    }
}
