package ingot.bmc.redfish;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.bmc.Bmc;
import ingot.bmc.BmcException;
import ingot.bmc.Diagnosis;
import ingot.bmc.FirmwareFile;
import ingot.bmc.SerialConsole;
import ingot.bmc.redfish.update.BmcRestart;
import ingot.bmc.redfish.update.FirmwareUpdates;
import ingot.fleet.BmcSpec;
import ingot.fleet.BootMode;
import ingot.fleet.FirmwareSpec;
import ingot.secrets.Credentials;
import ingot.status.report.BiosReading;
import ingot.status.report.BmcFault;
import ingot.status.report.BmcFault.Kind;
import ingot.status.report.Greeting;
import ingot.status.report.Inventory;
import ingot.status.report.PowerAndHealth;
import ingot.status.report.UpdateStatus;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Carries out the {@link Bmc} operations on one system of a Redfish BMC. Calls run one at a time and all their steps
 * run on one Vert.x context, so the driver needs no locks.
 */
final class RedfishDriver implements Bmc {
    private final Context context;
    private final RedfishHttp http;
    private final RedfishTiming timing;
    private final RedfishSession session;
    private final Resources resources;
    private final Systems systems;
    private final PowerSwitch power;
    private final BootOverride boot;
    private final VirtualMedia media;
    private final BiosSettings bios;
    private final PasswordChange passwordChange;
    private final BmcRestart restart;
    private final FirmwareUpdates updates;
    private final Runnable onClose;
    private int failedInventories;
    private Future<?> lastCall = Future.succeededFuture();
    private boolean closed;

    RedfishDriver(
            Context context,
            RedfishHttp http,
            BmcSpec spec,
            Credentials credentials,
            RedfishTiming timing,
            Runnable onClose) {
        this.onClose = onClose;
        this.context = context;
        this.http = http;
        this.timing = timing;
        session = new RedfishSession(http, credentials, timing.clock());
        resources = new Resources(session);
        systems = new Systems(session, resources, spec.address().systemPath());
        var writes = new RedfishWrites(http, session);
        bios = new BiosSettings(systems, resources, writes);
        power = new PowerSwitch(systems, resources, writes);
        boot = new BootOverride(systems, resources, writes, spec.tuning().cdTarget());
        media = new VirtualMedia(http, session, systems, resources, writes);
        passwordChange = new PasswordChange(http, session, resources, writes, credentials);
        var client = new RedfishClient(http, session, systems, resources, writes);
        restart = new BmcRestart(client, timing.request(), timing.clock());
        updates = new FirmwareUpdates(client, restart, context.owner().fileSystem(), timing.clock());
    }

    @Override
    public CompletionStage<Greeting> greet() {
        return call(
                timing.request(),
                () -> http.greet(RedfishSession.ROOT)
                        .compose(greeted -> Systems.requireBmc(greeted.reply()).map(greeted.greeting())));
    }

    @Override
    public CompletionStage<Void> changePassword(String password) {
        return call(() -> passwordChange.to(password));
    }

    @Override
    public CompletionStage<PowerAndHealth> vitals() {
        return call(() -> systems.read()
                .map(RedfishReply::body)
                .map(system -> new PowerAndHealth(PowerSwitch.stateOf(system), HealthReader.of(system))));
    }

    @Override
    public CompletionStage<BiosReading> bios(Map<String, String> declared) {
        return call(() -> bios.read(declared));
    }

    @Override
    public CompletionStage<BiosReading> stageBios(Map<String, String> declared) {
        return call(() -> bios.stage(declared));
    }

    @Override
    public CompletionStage<Inventory> inventory() {
        return call(this::readInventory);
    }

    @Override
    public CompletionStage<Inventory> inventoryWithOneLogin() {
        return call(() -> {
            session.offerPasswordOnce();
            return readInventory();
        });
    }

    private Future<Inventory> readInventory() {
        return systems.read()
                .map(RedfishReply::body)
                .compose(system -> new InventoryReader(resources, failedInventories < INSISTENT_INVENTORIES)
                        .read(system)
                        .andThen(read -> failedInventories = read.succeeded() ? 0 : failedInventories + 1));
    }

    @Override
    public CompletionStage<Void> setPower(PowerCommand command) {
        return call(() -> power.set(command));
    }

    @Override
    public CompletionStage<ReadBack> bootOnce(BootDevice device, BootMode mode) {
        return call(() -> boot.setOnce(device, mode));
    }

    @Override
    public CompletionStage<ReadBack> bootOnceFrom(URI url) {
        return call(() -> boot.setOnceFrom(url));
    }

    @Override
    public CompletionStage<Void> endOverride() {
        return call(boot::end);
    }

    @Override
    public CompletionStage<Void> insertMedia(URI url) {
        return call(() -> media.insert(url));
    }

    @Override
    public CompletionStage<Void> ejectMedia(String fileName) {
        return call(() -> media.eject(fileName));
    }

    @Override
    public CompletionStage<UpdateStatus> updateReadiness(FirmwareSpec.Part part, FirmwareFile file) {
        return call(() -> updates.readiness(part, file));
    }

    @Override
    public CompletionStage<UpdateStatus> flash(FirmwareSpec.Part part, FirmwareFile file) {
        return call(() -> updates.flash(part, file));
    }

    @Override
    public CompletionStage<UpdateStatus> updateStatus(@Nullable String task, String baseline) {
        return call(() -> updates.status(task, baseline));
    }

    @Override
    public CompletionStage<Void> restartBmc() {
        return call(restart::request);
    }

    @Override
    public CompletionStage<Diagnosis> diagnose() {
        return call(() -> systems.read()
                .map(RedfishReply::body)
                .compose(system -> events(system)
                        .map(events -> new Diagnosis(
                                PowerSwitch.stateOf(system),
                                BootOverride.describe(system),
                                Json.text(system.path("Status"), "HealthRollup", "HealthRollUp", "Health"),
                                events))));
    }

    /**
     * Returns the latest events, or one event that says why the log could not be read. The log is the slowest thing to
     * read, and the rest of a diagnosis is useful without it, but an unread log must not look empty.
     */
    private Future<List<Diagnosis.Event>> events(JsonNode system) {
        return new EventLog(resources)
                .latest(system)
                .recover(error -> RedfishErrors.is(Kind.LOGIN_REFUSED, error)
                        ? Future.failedFuture(error)
                        : Future.succeededFuture(List.of(new Diagnosis.Event(
                                null,
                                null,
                                "The log could not be read. "
                                        + BmcException.faultOf(error).detail()))));
    }

    /** Returns the resource at a link, or a missing node if the BMC has nothing usable there. */
    CompletionStage<JsonNode> read(String link) {
        return call(() -> resources.optional(link));
    }

    @Override
    public CompletionStage<SerialConsole> console(Consumer<byte[]> output) {
        return CompletableFuture.failedStage(
                new BmcException(Kind.REJECTED, "A console needs an ipmi:// address; Redfish carries none."));
    }

    @Override
    public CompletionStage<Void> close() {
        CompletionStage<Void> loggedOut = enqueue(() -> {
            if (closed) return Future.succeededFuture();
            closed = true;
            // The deadline allows one repeat of a lost logout and no more, so that a dead BMC does not delay a
            // shutdown.
            http.finishBy(timing.clock().instant().plus(timing.request().multipliedBy(2)));
            return session.logOut().andThen(out -> onClose.run());
        });
        return loggedOut.exceptionally(error -> null);
    }

    private <T> CompletionStage<T> call(Supplier<Future<T>> steps) {
        return call(timing.call(), steps);
    }

    private <T> CompletionStage<T> call(Duration limit, Supplier<Future<T>> steps) {
        // The deadline counts from now, so that a command can't wait in the queue and take effect long after it was
        // wanted.
        Instant deadline = timing.clock().instant().plus(limit);
        return enqueue(() -> {
            if (closed) return RedfishErrors.rejected("The connection to the BMC has been closed.");
            http.finishBy(deadline);
            return restart.excusing(steps);
        });
    }

    private <T> CompletionStage<T> enqueue(Supplier<Future<T>> steps) {
        var outcome = new CompletableFuture<T>();
        Consumer<Throwable> fail = error -> {
            BmcFault fault = BmcException.faultOf(error);
            outcome.completeExceptionally(new BmcException(fault.kind(), fault.detail()));
        };
        try {
            context.runOnContext(now ->
                    lastCall = lastCall.transform(earlier -> steps.get()).onComplete(outcome::complete, fail::accept));
        } catch (RejectedExecutionException stopped) {
            fail.accept(stopped);
        }
        return outcome;
    }
}
