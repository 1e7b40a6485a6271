package ingot.daemon;

import static java.util.Objects.requireNonNullElse;

import ingot.bmc.Bmc;
import ingot.bmc.BmcException;
import ingot.bmc.Diagnosis;
import ingot.daemon.LogEntry.Source;
import ingot.fleet.BmcSpec;
import ingot.fleet.Host;
import ingot.reconcile.Engine;
import ingot.status.FleetView;
import ingot.status.Text;
import ingot.status.host.HostRecord;
import ingot.status.report.BmcFault;
import io.vertx.core.Future;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The API routes that inspect one host: {@code diag}, {@code logs} and {@code console}. */
final class HostRoutes {
    private static final int BMC_SECONDS = 30;

    private record Target(String name, @Nullable BmcSpec bmc) {}

    private record Answer(
            @Nullable Diagnosis diagnosis, @Nullable BmcFault fault) {}

    private final Engine engine;
    private final HostLogs logs;
    private final Consoles consoles;
    private final Map<String, CompletableFuture<Answer>> asking = new ConcurrentHashMap<>();

    HostRoutes(Engine engine, HostLogs logs, Consoles consoles) {
        this.engine = engine;
        this.logs = logs;
        this.consoles = consoles;
    }

    void mount(Router router) {
        router.get("/api/v1/hosts/:host/diag").handler(request -> find(request, this::diag));
        router.get("/api/v1/hosts/:host/logs").handler(request -> find(request, this::logs));
        router.get("/api/v1/hosts/:host/console").handler(request -> {
            // A request that has been read to its end can't become a WebSocket.
            request.request().pause();
            request.addEndHandler(ended -> request.request().resume());
            find(request, this::console);
        });
    }

    private void find(RoutingContext request, BiConsumer<RoutingContext, Target> then) {
        String wanted = request.pathParam("host");
        here(request, engine.declaredHosts()).onFailure(request::fail).onSuccess(declared -> {
            FleetView view = engine.view();
            SortedSet<String> names = new HostFinder(declared, view.hosts()).find(wanted);
            if (names.size() == 1) {
                Host host = declared.get(names.first());
                then.accept(request, new Target(names.first(), host == null ? null : host.bmc()));
            } else if (names.size() > 1) {
                Api.text(
                        request,
                        409,
                        Text.plain(wanted + " fits several hosts: " + Text.names(List.copyOf(names)) + "."));
            } else if (view.commit().isEmpty()) {
                Api.text(request, 503, "The daemon has not read its repository yet.");
            } else {
                Api.text(request, 404, "No host has the name, MAC or address '" + Text.plain(wanted) + "'.");
            }
        });
    }

    private void diag(RoutingContext request, Target target) {
        String name = target.name();
        reply(
                request,
                ask(name)
                        .thenCompose(answer -> logs.read(name, EnumSet.of(Source.TIMELINE))
                                .exceptionally(unreadable -> List.of())
                                .thenApply(timeline -> new HostReport(
                                        name,
                                        requireNonNullElse(engine.view().hosts().get(name), HostRecord.NEW),
                                        target.bmc() == null
                                                ? null
                                                : target.bmc().address().toString(),
                                        answer.diagnosis(),
                                        answer.fault(),
                                        latestAttempt(timeline)))));
    }

    /**
     * Asks the host's BMC for a diagnosis. Callers that ask at the same time share one answer, so that no queue forms
     * ahead of the engine's requests.
     */
    private CompletionStage<Answer> ask(String host) {
        CompletableFuture<Answer> fresh = new CompletableFuture<>();
        CompletableFuture<Answer> earlier = asking.putIfAbsent(host, fresh);
        if (earlier == null) {
            engine.withBmc(host, Bmc::diagnose).whenComplete((diagnosis, error) -> {
                asking.remove(host);
                fresh.complete(new Answer(diagnosis, error == null ? null : BmcException.faultOf(error)));
            });
        }
        var late = new BmcFault(BmcFault.Kind.SILENT, "The BMC has not answered within " + BMC_SECONDS + " s.");
        return requireNonNullElse(earlier, fresh)
                .copy()
                .completeOnTimeout(new Answer(null, late), BMC_SECONDS, TimeUnit.SECONDS);
    }

    private static List<LogEntry> latestAttempt(List<LogEntry> timeline) {
        return timeline.stream()
                .filter(entry -> Objects.equals(
                        entry.attempt(), timeline.get(timeline.size() - 1).attempt()))
                .toList();
    }

    private void logs(RoutingContext request, Target target) {
        reply(
                request,
                logs.read(target.name(), EnumSet.allOf(Source.class))
                        .thenApply(entries -> new HostLog(target.name(), entries)));
    }

    private void console(RoutingContext request, Target target) {
        if (target.bmc() != null && target.bmc().console() == null) {
            Api.text(request, 409, ConsoleOpener.needsIpmi(target.name()));
        } else if (!"websocket".equalsIgnoreCase(request.request().getHeader("Upgrade"))) {
            Api.text(request, 400, "The console is a WebSocket.");
        } else {
            request.request()
                    .toWebSocket()
                    .onSuccess(socket -> ConsoleSocket.attach(request.vertx(), consoles, target.name(), socket));
        }
    }

    private static <T> void reply(RoutingContext request, CompletionStage<T> body) {
        here(request, body)
                .onSuccess(value -> Api.json(request, value))
                .onFailure(error -> Api.text(
                        request,
                        500,
                        Text.plain(String.valueOf(
                                requireNonNullElse(error.getCause(), error).getMessage()))));
    }

    private static <T> Future<T> here(RoutingContext request, CompletionStage<T> stage) {
        return Future.fromCompletionStage(stage, request.vertx().getOrCreateContext());
    }
}
