package ingot.status.host;

import ingot.fleet.FirmwareSpec;
import ingot.status.Condition;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.host.HostRecord.Mark;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A mutable copy of a {@link HostRecord}, which a decision changes and then builds into the next record. */
public final class HostDraft {
    public Phase phase = Phase.PENDING;
    public @Nullable Stage stage = Stage.BMC;
    public @Nullable Reason reason = Reason.CHECKING_BMC;
    public String message = "";
    public @Nullable String remedy;
    public HostRecord.@Nullable Wait waitsFor;
    public Power power = Power.UNKNOWN;
    public List<Condition> conditions = List.of();
    public Hardware hardware = Hardware.UNKNOWN;
    public @Nullable FirmwareVersions firmware;
    public @Nullable Health health;
    public @Nullable BiosRecord bios;
    public Milestone progress = Milestone.NONE;
    public @Nullable Attempt attempt;
    public @Nullable Install install;
    public @Nullable Membership membership;
    public @Nullable Disruption departure;
    public @Nullable Failure failure;
    public @Nullable Excluded excluded;
    public List<Erasure> erased = List.of();
    public int reinstall;
    public int reboot;
    public int rebooting;
    public @Nullable Rescue rescue;
    public @Nullable BurnIn burnIn;
    public List<Flash> flashes = List.of();
    public @Nullable String partial;
    public @Nullable Clearance cleared;
    public @Nullable String heldFor;
    public @Nullable MachineId machine;
    public @Nullable DeclaredSpec declared;
    public List<String> formerNames = List.of();
    public @Nullable String refusedLogin;
    public @Nullable PasswordRotation rotation;
    public @Nullable Power powerReached;
    public @Nullable Instant switchedOffAt;
    public List<SeenDisk> disks = List.of();
    public @Nullable BootDevices bootDevices;
    public @Nullable String bootPort;
    public @Nullable MachineId formerMachine;
    public @Nullable MachineId confirmedMachine;
    public @Nullable Instant attemptedAt;
    public @Nullable String caller;
    public @Nullable String refusedCaller;
    public final EnumSet<Mark> marks = EnumSet.noneOf(Mark.class);

    HostDraft() {}

    HostDraft(HostRecord from) {
        phase = from.phase();
        stage = from.stage();
        reason = from.reason();
        message = from.message();
        remedy = from.remedy();
        waitsFor = from.waitsFor();
        power = from.power();
        conditions = from.conditions();
        hardware = from.hardware();
        firmware = from.firmware();
        health = from.health();
        bios = from.bios();
        progress = from.progress();
        attempt = from.attempt();
        install = from.install();
        membership = from.membership();
        departure = from.departure();
        failure = from.failure();
        excluded = from.excluded();
        erased = from.erased();
        reinstall = from.reinstall();
        reboot = from.reboot();
        rebooting = from.rebooting();
        rescue = from.rescue();
        burnIn = from.burnIn();
        flashes = from.flashes();
        partial = from.partial();
        cleared = from.cleared();
        heldFor = from.heldFor();
        machine = from.machine();
        declared = from.declared();
        formerNames = from.formerNames();
        refusedLogin = from.refusedLogin();
        rotation = from.rotation();
        powerReached = from.powerReached();
        switchedOffAt = from.switchedOffAt();
        disks = from.disks();
        bootDevices = from.bootDevices();
        bootPort = from.bootPort();
        formerMachine = from.formerMachine();
        confirmedMachine = from.confirmedMachine();
        attemptedAt = from.attemptedAt();
        caller = from.caller();
        refusedCaller = from.refusedCaller();
        marks.addAll(from.marks());
    }

    public void reach(Milestone milestone) {
        if (!progress.atLeast(milestone)) progress = milestone;
    }

    public void spend(int number) {
        reinstall = Math.max(reinstall, number);
    }

    public void spendReboot(int number) {
        reboot = Math.max(reboot, Math.max(number, rebooting));
        rebooting = 0;
    }

    /** Replaces the update of that part, or removes it if {@code flash} is null. */
    public void flash(FirmwareSpec.Part part, @Nullable Flash flash) {
        flashes = Stream.concat(flashes.stream().filter(each -> each.plan().part() != part), Stream.ofNullable(flash))
                .sorted(Comparator.comparing(each -> each.plan().part()))
                .toList();
    }

    public void flash(Flash flash) {
        flash(flash.plan().part(), flash);
    }

    /** Sets the condition of that type, or removes it if {@code condition} is null. */
    public void condition(String type, @Nullable Condition condition) {
        conditions = Condition.replace(conditions, type, condition);
    }

    public HostRecord build() {
        return new HostRecord(
                phase,
                stage,
                reason,
                message,
                remedy,
                waitsFor,
                power,
                conditions,
                hardware,
                firmware,
                health,
                bios,
                progress,
                attempt,
                install,
                membership,
                departure,
                failure,
                excluded,
                erased,
                reinstall,
                reboot,
                rebooting,
                rescue,
                burnIn,
                flashes,
                partial,
                cleared,
                heldFor,
                machine,
                declared,
                formerNames,
                refusedLogin,
                rotation,
                powerReached,
                switchedOffAt,
                disks,
                bootDevices,
                bootPort,
                formerMachine,
                confirmedMachine,
                attemptedAt,
                caller,
                refusedCaller,
                marks);
    }
}
