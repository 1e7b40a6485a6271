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
 * What this process has seen of one BMC. The view starts afresh when the BMC's address or secret changes.
 *
 * @param passwords the credentials, as keyed digests
 * @param secretMissing why there are no credentials; null if there are
 * @param power the last reading; null after a power command, until the power is read again
 * @param faults how many requests in a row have failed, the first of them at {@code faultSince}
 * @param askedAt when the last request ended, or when this view began
 * @param news whether no decision has seen the result of that request yet
 * @param sent the last command since the host's deadline began; null if there was none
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

    /** A BMC counts as lost after this many failures in a row. */
    public static final int FAULTS_UNTIL_LOST = 3;

    public record Seen<T>(T value, Instant at) {
        public boolean within(Duration age, Instant now) {
            return now.isBefore(at.plus(age));
        }
    }

    /**
     * A command, and how it ended.
     *
     * @param since when a repeated command was first sent; for a shutdown, when it was first sent with this outcome
     * @param toldToStart whether this command or an earlier one was to switch the machine on
     * @param shownOddly whether the BMC accepted this boot override and then showed another
     */
    public record Sent(
            Action.Command command,
            Instant at,
            @Nullable BmcFault fault,
            Instant since,
            boolean toldToStart,
            boolean shownOddly) {}

    private Sent sent(Action.Command command, @Nullable BmcFault why, boolean shownOddly, Instant now) {
        boolean repeated = sent != null
                && sent.command() == command
                && (command != Action.Stop.SHUT_DOWN || (sent.fault() == null) == (why == null));
        boolean toldToStart = command == Action.Request.POWER_ON || (sent != null && sent.toldToStart());
        return new Sent(command, now, why, sent != null && repeated ? sent.since() : now, toldToStart, shownOddly);
    }

    public static BmcView begin(String secret, @Nullable String secretMissing, Instant now) {
        return begin(BmcPasswords.only(secret), secretMissing, now);
    }

    public static BmcView begin(BmcPasswords passwords, @Nullable String secretMissing, Instant now) {
        return new BmcView(passwords, secretMissing, null, null, null, 0, now, now, false, null, BmcReadings.NONE);
    }

    /** Returns a keyed digest of the whole secret. */
    public String secret() {
        return passwords.digest();
    }

    public BmcView with(BmcPasswords next) {
        return new BmcView(
                next, secretMissing, power, inventory, fault, faults, faultSince, askedAt, news, sent, readings);
    }

    /** Drops the last reading of the power and the last fault, so that the BMC is asked again at once. */
    public BmcView unread() {
        return new BmcView(
                passwords, secretMissing, null, inventory, null, 0, faultSince, askedAt, news, sent, readings);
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

    /** Notes a failed request. A failure to read or stage BIOS settings does not make the BMC count as lost. */
    public BmcView failed(Host host, Action.Command request, BmcFault why, Instant now) {
        boolean ofBios = request == Action.Request.READ_BIOS || request == Action.Request.STAGE_BIOS;
        if (!ofBios) return failed(request, why, now);
        return why.kind() == BmcFault.Kind.LOGIN_REFUSED
                ? failed(Action.Request.READ_POWER, why, now)
                : with(readings.failed(host, (Action.Request) request, why, now));
    }

    public BmcView with(BmcReadings next) {
        return new BmcView(
                passwords, secretMissing, power, inventory, fault, faults, faultSince, askedAt, news, sent, next);
    }

    public BmcView read(Inventory reading, Instant now) {
        return answered(power, new Seen<>(reading, now), sent, now);
    }

    /**
     * Notes that a command is being sent. While a power command is in flight, the last reading no longer says anything.
     */
    public BmcView sending(Action.Command command) {
        if (!command.changesPower()) return this;
        BmcReadings next = command == Action.Request.POWER_ON ? readings.starting() : readings;
        return new BmcView(
                passwords, secretMissing, null, inventory, fault, faults, faultSince, askedAt, news, sent, next);
    }

    public BmcView accepted(Action.Command command, Instant now) {
        BmcView next = answered(command.changesPower() ? null : power, inventory, sent(command, null, false, now), now);
        return command instanceof Action.Stop ? next.with(readings.stopping(now)) : next;
    }

    public BmcView acceptedOverride(Action.Request override, boolean shownOddly, Instant now) {
        return answered(power, inventory, sent(override, null, shownOddly, now), now);
    }

    public BmcView failed(Action.Command request, BmcFault why, Instant now) {
        boolean lost = faults + 1 >= FAULTS_UNTIL_LOST;
        if (lost && request == Action.Request.READ_INVENTORY && why.kind() == BmcFault.Kind.REJECTED) {
            // A BMC that can't list its hardware can still switch the power.
            return read(new Inventory(Hardware.UNKNOWN, false), now);
        }
        // Whatever answers after an outage may be another machine's BMC, so the inventory is then read again.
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
                request.changes() ? sent(request, why, false, now) : sent,
                // The BMC may have obeyed the stop, with only its answer lost.
                request instanceof Action.Stop && why.kind() == BmcFault.Kind.SILENT
                        ? readings.stopping(now)
                        : readings);
    }

    /** Returns the view after a decision. If the decision began a new deadline, earlier commands no longer count. */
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
