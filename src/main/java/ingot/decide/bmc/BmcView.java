package ingot.decide.bmc;

import ingot.decide.Action;
import ingot.fleet.Host;
import ingot.status.Power;
import ingot.status.host.Hardware;
import ingot.status.report.BiosReading;
import ingot.status.report.BmcFault;
import ingot.status.report.Inventory;
import ingot.status.report.PowerAndHealth;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What this process has seen of one BMC. It starts afresh when the address or the secret changes.
 *
 * @param passwords the credentials, as keyed digests
 * @param secretMissing why there are none, if so
 * @param power the last reading; absent after a power command, until it is read again
 * @param faults how many requests in a row have failed, the first at {@code faultSince}
 * @param askedAt when the last request ended, or this view began
 * @param news that request has not yet been before a decision
 * @param sent the last command, since the host's deadline began
 */
public record BmcView(
        BmcPasswords passwords,
        @Nullable String secretMissing,
        @Nullable Seen<Power> power,
        @Nullable Seen<Inventory> inventory,
        @Nullable BmcFault fault,
        int faults,
        Instant faultSince,
        Instant askedAt,
        boolean news,
        @Nullable Sent sent,
        BmcReadings readings) {

    /** So many failures in a row, and a BMC counts as lost. */
    public static final int PATIENCE = 3;

    public record Seen<T>(T value, Instant at) {
        public boolean within(Duration age, Instant now) {
            return now.isBefore(at.plus(age));
        }
    }

    /**
     * A command, and how it ended.
     *
     * @param since when it was first sent, if it has been repeated; for a shutdown, first sent with this outcome
     * @param toldToStart this command or an earlier one was to switch the machine on
     */
    public record Sent(
            Action.Command command, Instant at, @Nullable BmcFault fault, Instant since, boolean toldToStart) {}

    private Sent sent(Action.Command command, @Nullable BmcFault why, Instant now) {
        boolean repeated = sent != null
                && sent.command() == command
                && (command != Action.Stop.SHUT_DOWN || (sent.fault() == null) == (why == null));
        boolean toldToStart = command == Action.Request.POWER_ON || (sent != null && sent.toldToStart());
        return new Sent(command, now, why, sent != null && repeated ? sent.since() : now, toldToStart);
    }

    public static BmcView begin(String secret, @Nullable String secretMissing, Instant now) {
        return begin(new BmcPasswords(secret, null, null), secretMissing, now);
    }

    public static BmcView begin(BmcPasswords passwords, @Nullable String secretMissing, Instant now) {
        return new BmcView(passwords, secretMissing, null, null, null, 0, now, now, false, null, BmcReadings.NONE);
    }

    /** A keyed digest of the whole secret. */
    public String secret() {
        return passwords.digest();
    }

    public BmcView with(BmcPasswords next) {
        return new BmcView(
                next, secretMissing, power, inventory, fault, faults, faultSince, askedAt, news, sent, readings);
    }

    public BmcView read(Power reading, Instant now) {
        return answered(new Seen<>(reading, now), inventory, sent, now);
    }

    public BmcView read(PowerAndHealth reading, Instant now) {
        return read(reading.power(), now).with(readings.read(reading, now));
    }

    public BmcView read(Host host, Action.Request request, BiosReading reading, Instant now) {
        return with(readings.read(host, request, reading, now));
    }

    /** Trouble with the BIOS alone does not make a BMC lost. */
    public BmcView failed(Host host, Action.Command request, BmcFault why, Instant now) {
        boolean ofBios = request == Action.Request.READ_BIOS || request == Action.Request.STAGE_BIOS;
        if (!ofBios) return failed(request, why, now);
        return why.kind() == BmcFault.Kind.LOGIN_REFUSED
                ? failed(Action.Request.READ_POWER, why, now)
                : with(readings.failed(host, (Action.Request) request, why, now));
    }

    private BmcView with(BmcReadings next) {
        return new BmcView(
                passwords, secretMissing, power, inventory, fault, faults, faultSince, askedAt, news, sent, next);
    }

    public BmcView read(Inventory reading, Instant now) {
        return answered(power, new Seen<>(reading, now), sent, now);
    }

    /** While a power command is on its way, the last reading no longer says anything. */
    public BmcView sending(Action.Command command) {
        if (!command.changesPower()) return this;
        BmcReadings next = command == Action.Request.POWER_ON ? readings.starting() : readings;
        return new BmcView(
                passwords, secretMissing, null, inventory, fault, faults, faultSince, askedAt, news, sent, next);
    }

    public BmcView accepted(Action.Command command, Instant now) {
        BmcView next = answered(command.changesPower() ? null : power, inventory, sent(command, null, now), now);
        return command instanceof Action.Stop ? next.with(readings.stopping(now)) : next;
    }

    public BmcView failed(Action.Command request, BmcFault why, Instant now) {
        boolean lost = faults + 1 >= PATIENCE;
        if (lost && request == Action.Request.READ_INVENTORY && why.kind() == BmcFault.Kind.REJECTED) {
            // A BMC that can't list its hardware can still switch it.
            return read(new Inventory(Hardware.UNKNOWN, false), now);
        }
        // Whatever answers after an outage may be another machine.
        boolean outage = lost && request == Action.Request.READ_POWER && now.isAfter(faultSince.plusSeconds(60));
        return new BmcView(
                passwords,
                secretMissing,
                request == Action.Request.READ_INVENTORY ? power : null,
                outage ? null : inventory,
                why,
                faults + 1,
                faults == 0 ? now : faultSince,
                now,
                true,
                request.changes() ? sent(request, why, now) : sent,
                // The BMC may have obeyed, and only its answer been lost.
                request instanceof Action.Stop && why.kind() == BmcFault.Kind.SILENT
                        ? readings.stopping(now)
                        : readings);
    }

    /** After a decision. If it began a new deadline, the commands of the old one no longer count. */
    public BmcView decided(boolean newDeadline) {
        if (!news && (sent == null || !newDeadline)) return this;
        return new BmcView(
                passwords,
                secretMissing,
                power,
                inventory,
                fault,
                faults,
                faultSince,
                askedAt,
                false,
                newDeadline ? null : sent,
                readings);
    }

    private BmcView answered(
            @Nullable Seen<Power> newPower, @Nullable Seen<Inventory> newInventory, @Nullable Sent last, Instant now) {
        return new BmcView(passwords, secretMissing, newPower, newInventory, null, 0, now, now, true, last, readings);
    }
}
