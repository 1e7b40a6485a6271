package ingot.reconcile;

import static java.util.Objects.requireNonNull;

import ingot.bmc.Bmc;
import ingot.bmc.BmcException;
import ingot.bmc.Diagnosis;
import ingot.bmc.FirmwareFile;
import ingot.boot.BaseIso;
import ingot.decide.Action;
import ingot.decide.bmc.BmcPasswords;
import ingot.decide.bmc.BmcPolling;
import ingot.decide.bmc.BmcReadings;
import ingot.decide.bmc.BmcView;
import ingot.decide.bmc.UpdateCheck;
import ingot.decide.firmware.FlashRules;
import ingot.decide.power.StopRules;
import ingot.fleet.BmcAddress;
import ingot.fleet.BootMode;
import ingot.fleet.Host;
import ingot.fleet.Policy;
import ingot.reconcile.secrets.LoginDigest;
import ingot.secrets.Credentials;
import ingot.secrets.Secrets;
import ingot.status.host.HostRecord;
import ingot.status.report.BmcFault;
import ingot.status.report.UpdateStatus;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sends one host's requests to its BMC, one at a time, and keeps what the answers have shown. */
final class BmcChannel {
    private final Ports ports;
    private final Runnable onNews;
    private final Deque<Runnable> queued = new ArrayDeque<>();
    private @Nullable Host host;
    private Secrets.@Nullable Lookup secret;
    private Duration timeout = Duration.ZERO;
    private @Nullable Bmc driver;
    private BmcAddress.Protocol protocol = BmcAddress.Protocol.REDFISH;
    private BmcView view;
    /** Rises whenever the view starts afresh, so that an answer to an earlier request is dropped. */
    private int generation;

    private boolean busy;

    BmcChannel(Ports ports, Runnable onNews) {
        this.ports = ports;
        this.onNews = onNews;
        this.view = BmcView.begin("", null, ports.loop().now());
    }

    BmcView view() {
        return view;
    }

    void decided(boolean newDeadline) {
        view = view.decided(newDeadline);
    }

    /**
     * Takes on the host's current BMC address and secret. Both {@code next} and {@code nextSecret} are null for a host
     * that is not declared, or not valid.
     */
    void follow(@Nullable Host next, Secrets.@Nullable Lookup nextSecret, Policy policy, HostRecord record) {
        boolean same = Objects.equals(host == null ? null : host.bmc(), next == null ? null : next.bmc())
                && Objects.equals(secret, nextSecret);
        Duration nextTimeout = BmcPolling.requestTimeout(policy);
        if (!same || !timeout.equals(nextTimeout)) logOut();
        host = next;
        secret = nextSecret;
        timeout = nextTimeout;
        if (same && !policy.changeBmcPasswords())
            view = view.with(view.passwords().withoutTries());
        if (same) return;
        BmcPasswords passwords = next != null && secret instanceof Secrets.Lookup.Found found
                ? BmcPasswords.resume(
                        digest(next, found.credentials()),
                        found.previous() == null ? null : digest(next, found.previous()),
                        found.inGit(),
                        record)
                : BmcPasswords.only("");
        if (!policy.changeBmcPasswords()) passwords = passwords.withoutTries();
        generation++;
        view = BmcView.begin(
                passwords,
                secret instanceof Secrets.Lookup.Missing missing ? missing.detail() : null,
                ports.loop().now());
    }

    private String digest(Host of, Credentials login) {
        return LoginDigest.of(of.bmc(), login, ports.signer());
    }

    /** Drops the answer that is on its way, because it may be out of date by the time that it arrives. */
    void dropPendingAnswer() {
        if (view.fault() == null) generation++;
    }

    /**
     * Sends the request, unless another is under way. Dropping it is safe, because the end of the other request leads
     * to a new decision. {@code url} gives the attempt's ISO or loader, to the requests that need one.
     */
    void send(Action.Request request, Supplier<URI> url) {
        if (busy) return;
        Host declared = requireNonNull(host);
        BootMode mode = declared.bootMode();
        switch (request) {
            case READ_POWER -> run(request, Bmc::vitals, (vitals, now) -> view.read(vitals, now));
            case READ_INVENTORY -> run(request, Bmc::inventory, (inventory, now) -> view.read(inventory, now));
            case READ_BIOS ->
                run(
                        request,
                        bmc -> bmc.bios(declared.needs().bios()),
                        (bios, now) -> view.read(declared, request, bios, now));
            case STAGE_BIOS ->
                run(
                        request,
                        bmc -> bmc.stageBios(declared.needs().bios()),
                        (bios, now) -> view.read(declared, request, bios, now));
            case READ_EVENTS ->
                aside(
                        Bmc::diagnose,
                        (log, fault, now) -> view.readings()
                                .with(new BmcReadings.EventCheck(now, fault == null ? critical(log) : null)));
            case RESTART_BMC -> command(request, Bmc::restartBmc);
            case CHANGE_PASSWORD -> changePassword();
            case BOOT_NETWORK_ONCE -> override(request, bmc -> bmc.bootOnce(Bmc.BootDevice.NETWORK, mode));
            case BOOT_URL_ONCE -> override(request, bmc -> bmc.bootOnceFrom(url.get()));
            case BOOT_HTTP_ONCE -> override(request, bmc -> bmc.bootOnce(Bmc.BootDevice.HTTP, mode));
            case BOOT_DISK_ONCE -> override(request, bmc -> bmc.bootOnce(Bmc.BootDevice.DISK, mode));
            case BOOT_MEDIA_ONCE ->
                override(
                        request,
                        bmc -> bmc.insertMedia(url.get())
                                .thenCompose(inserted -> bmc.bootOnce(Bmc.BootDevice.CD, mode)));
            case END_OVERRIDE -> command(request, Bmc::endOverride);
            case EJECT_MEDIA -> command(request, bmc -> bmc.ejectMedia(BaseIso.NAME));
            case POWER_ON -> command(request, bmc -> bmc.setPower(Bmc.PowerCommand.ON));
        }
    }

    /**
     * Stops the machine; no other method does. Like any request, the stop is dropped if another request is under way.
     */
    void stop(StopRules.Allowed allowed) {
        if (busy) return;
        var how = allowed.how() == Action.Stop.FORCE_OFF ? Bmc.PowerCommand.OFF : Bmc.PowerCommand.SHUTDOWN;
        command(allowed.how(), bmc -> bmc.setPower(how));
    }

    /** Gives the BMC a firmware file; no other method does. */
    void flash(FlashRules.Allowed allowed) {
        FirmwareFile file = ports.firmware().find(allowed.file());
        if (busy || file == null) return;
        Instant now = ports.loop().now();
        view = view.with(view.readings().with(new UpdateCheck(allowed.upload(), false, null, null, now, now)));
        askOfUpdate(allowed.upload(), false, bmc -> bmc.flash(allowed.part(), file));
    }

    void checkUpdate(Action.CheckUpdate check) {
        FirmwareFile file = ports.firmware().find(check.file());
        if (!busy && file != null) askOfUpdate(ports.newId(), true, bmc -> bmc.updateReadiness(check.part(), file));
    }

    void readUpdate(Action.ReadUpdate read) {
        if (!busy)
            askOfUpdate(
                    read.upload().id(),
                    false,
                    bmc -> bmc.updateStatus(read.task(), read.upload().baseline()));
    }

    private void askOfUpdate(String upload, boolean unsent, Function<Bmc, CompletionStage<UpdateStatus>> call) {
        aside(
                call,
                (status, fault, now) -> view.readings()
                        .with(new UpdateCheck(upload, unsent, fault == null ? status : null, fault, now, now)));
    }

    private static List<String> critical(Diagnosis log) {
        return log.events().stream()
                .filter(event -> "Critical".equalsIgnoreCase(event.severity()))
                .map(event -> event.time() == null ? event.message() : event.message() + " (" + event.time() + ")")
                .toList();
    }

    private interface Reading<T> {
        BmcReadings of(T value, @Nullable BmcFault fault, Instant now);
    }

    /** Runs a request whose failure does not make the BMC count as lost, since it may well control the power still. */
    private <T> void aside(Function<Bmc, CompletionStage<T>> call, Reading<T> reading) {
        callDriver(call, () -> {}, (value, fault, fresh) -> {
            if (!fresh) return;
            Instant now = ports.loop().now();
            view = view.with(reading.of(value, fault, now));
            if (fault != null && fault.kind() == BmcFault.Kind.LOGIN_REFUSED)
                view = view.failed(Action.Request.READ_POWER, fault, now);
        });
    }

    /** Leaves the last command in the view as it is, because a change of the power may still be under way. */
    private void changePassword() {
        String password =
                ((Secrets.Lookup.Found) requireNonNull(secret)).credentials().password();
        String offered = view.secret();
        callDriver(bmc -> bmc.changePassword(password), () -> {}, (done, fault, fresh) -> {
            if (!offered.equals(view.secret())) return;
            Instant now = ports.loop().now();
            logOut();
            // The BMC may have the new password by now, so the next request must show which of the two it takes.
            view = view.with(view.passwords().changed(fault, now)).unread();
            if (fault != null && fault.kind() == BmcFault.Kind.LOGIN_REFUSED)
                view = view.failed(Action.Request.READ_POWER, fault, now);
        });
    }

    private void command(Action.Command request, Function<Bmc, CompletionStage<Void>> call) {
        view = view.sending(request);
        run(request, call, (done, now) -> view.accepted(request, now));
    }

    private void override(Action.Request request, Function<Bmc, CompletionStage<Bmc.ReadBack>> call) {
        run(request, call, (shown, now) -> view.acceptedOverride(request, shown == Bmc.ReadBack.ODD, now));
    }

    private <T> void run(
            Action.Command request, Function<Bmc, CompletionStage<T>> call, BiFunction<T, Instant, BmcView> seen) {
        Host declared = requireNonNull(host);
        // If the other password is still to be tried, do not repeat the request here. The next decision asks again if
        // it needs to.
        callDriver(call, () -> {}, (value, fault, fresh) -> {
            Instant now = ports.loop().now();
            if (fresh) view = fault == null ? seen.apply(value, now) : view.failed(declared, request, fault, now);
        });
    }

    /**
     * Runs a person's request, such as {@code ingot diag}. The request waits for its turn, and fails if it would offer
     * a password that the BMC has just refused.
     */
    <T> void runForPerson(
            Supplier<@Nullable String> refusedLogin,
            Function<Bmc, CompletionStage<T>> call,
            CompletableFuture<T> result) {
        if (busy) {
            queued.add(() -> runForPerson(refusedLogin, call, result));
            return;
        }
        String refused = view.fault() != null && view.fault().kind() == BmcFault.Kind.LOGIN_REFUSED
                ? view.secret()
                : refusedLogin.get();
        if (host == null) {
            result.completeExceptionally(new BmcException(
                    BmcFault.Kind.REJECTED, "The host has no valid document, so its BMC is not known."));
        } else if (view.secretMissing() != null) {
            result.completeExceptionally(new BmcException(BmcFault.Kind.REJECTED, view.secretMissing()));
        } else if (BmcPolling.loginPaused(refused, view, ports.loop().now())) {
            result.completeExceptionally(new BmcException(
                    BmcFault.Kind.LOGIN_REFUSED,
                    "The BMC refused the secret '" + host.bmc().credentials()
                            + "', and another try now could lock the account."));
        } else {
            callDriver(call, () -> runForPerson(refusedLogin, call, result), (value, fault, fresh) -> {
                boolean locking = fault != null && fault.kind() == BmcFault.Kind.LOGIN_REFUSED;
                if (fault != null && locking && fresh)
                    view = view.failed(
                            Action.Request.READ_POWER, fault, ports.loop().now());
                if (fault == null) result.complete(value);
                else result.completeExceptionally(new BmcException(fault.kind(), fault.detail()));
            });
        }
    }

    private interface Outcome<T> {
        void take(T value, @Nullable BmcFault fault, boolean fresh);
    }

    /**
     * Runs one call on the driver. If the BMC refuses the login and the other password is still to be tried, {@code
     * again} runs in place of {@code outcome}.
     */
    private <T> void callDriver(Function<Bmc, CompletionStage<T>> call, Runnable again, Outcome<T> outcome) {
        BmcPasswords offered = view.passwords();
        if (driver == null) {
            var found = (Secrets.Lookup.Found) requireNonNull(secret);
            Credentials login = offered.offersPrevious() ? requireNonNull(found.previous()) : found.credentials();
            driver = ports.drivers().open(requireNonNull(host).bmc(), login, timeout);
            protocol = host.bmc().address().protocol();
        }
        int asked = generation;
        BmcAddress.Protocol over = protocol;
        Instant began = ports.loop().now();
        CompletionStage<T> stage = call.apply(driver);
        busy = true;
        Futures.onLoop(ports.loop(), stage, (value, error) -> {
            busy = false;
            BmcFault fault = error == null ? null : BmcException.faultOf(error);
            ports.meter().bmcCall(over, Duration.between(began, ports.loop().now()), fault);
            // A refusal counts however late it arrives. Otherwise the same password would be offered again.
            boolean sameSecret = offered.digest().equals(view.secret());
            boolean refused = fault != null && fault.kind() == BmcFault.Kind.LOGIN_REFUSED && sameSecret;
            boolean loggedIn = fault == null || fault.kind() == BmcFault.Kind.PASSWORD_EXPIRED;
            if (refused || (loggedIn && sameSecret)) {
                view = view.with(refused ? offered.refused() : offered.accepted());
                if (view.passwords().offersPrevious() != offered.offersPrevious()) logOut();
            }
            if (refused && offered.hasFallback()) again.run();
            else outcome.take(value, fault, asked == generation || refused);
            while (!busy && !queued.isEmpty()) queued.remove().run();
            onNews.run();
        });
    }

    CompletionStage<Void> close() {
        host = null;
        return logOut();
    }

    private CompletionStage<Void> logOut() {
        Bmc last = driver;
        driver = null;
        return last == null ? CompletableFuture.completedFuture(null) : last.close();
    }
}
