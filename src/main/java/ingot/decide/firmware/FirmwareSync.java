package ingot.decide.firmware;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import ingot.decide.HostContext;
import ingot.decide.disruption.DrainAndStop;
import ingot.decide.drift.InstallDrift;
import ingot.decide.failure.RetryRules;
import ingot.decide.identity.BmcIdentity;
import ingot.decide.identity.MachineIdentity;
import ingot.decide.plan.Plan;
import ingot.decide.power.Reboots;
import ingot.decide.wipe.WipeReason;
import ingot.fleet.BmcAddress;
import ingot.fleet.FirmwareSpec;
import ingot.fleet.FirmwareSpec.Part;
import ingot.fleet.Host;
import ingot.fleet.Profile;
import ingot.status.Condition;
import ingot.status.Finding;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.host.Flash;
import ingot.status.host.Flash.Step;
import ingot.status.host.HostDraft;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Milestone;
import ingot.status.report.ImageState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Compares a host's firmware with its Profile's, shows a difference as a condition, and notes in the record which update
 * is due. Nothing here acts on the machine.
 */
public final class FirmwareSync {
    private FirmwareSync() {}

    /** Returns what the Profile declares for that part of this machine, or null if it declares nothing. */
    static @Nullable FirmwareSpec declared(Host host, Part part, @Nullable String model) {
        return host.needs().firmware().stream()
                .filter(spec -> spec.part() == part
                        && (spec.model() == null
                                || spec.model().equalsIgnoreCase(model == null ? null : model.strip())))
                .findFirst()
                .orElse(null);
    }

    /** Returns the file for that update, or null if the documents no longer ask for the update. */
    static Profile.@Nullable Image file(Host host, Flash.Plan plan) {
        FirmwareSpec spec = declared(host, plan.part(), plan.model());
        Profile.Image file = spec == null || !spec.version().equals(plan.version()) ? null : spec.file();
        return file != null
                        && file.checksum().equals(plan.checksum())
                        && plan.bmc().equals(host.bmc().address().toString())
                ? file
                : null;
    }

    /** Brings the record up to date, and returns whether that has called off an update that the host was offered. */
    public static boolean follow(HostContext context, Host host) {
        if (host.needs().firmware().isEmpty() && context.draft.flashes.isEmpty()) {
            context.condition(Condition.FIRMWARE_CURRENT, null);
            return false;
        }
        boolean offered = context.draft.build().activeFlash() != null;
        List<Finding> findings = new ArrayList<>();
        for (Part part : Part.values()) {
            Finding finding = follow(context, host, part);
            if (finding != null) findings.add(finding);
        }
        findings.sort(Comparator.comparing(finding -> finding.reason() != Reason.FLASH_FAILED));
        // A daemon that has just started has yet to check its cache and the other hosts, and must not commit for that.
        boolean unknown = context.draft.flashes.stream().anyMatch(flash -> flash.step() == Step.DUE)
                && context.situation.constraints().disruptionWait() == null;
        unknown |= findings.stream().anyMatch(finding -> finding.reason() == Reason.FETCHING_IMAGE);
        if (!unknown || context.draft.build().condition(Condition.FIRMWARE_CURRENT) == null)
            context.condition(
                    Condition.FIRMWARE_CURRENT,
                    findings.isEmpty()
                            ? null
                            : new Finding(
                                    findings.get(0).reason(),
                                    findings.stream().map(Finding::message).collect(Collectors.joining(" "))));
        return offered && context.draft.build().activeFlash() == null;
    }

    private static @Nullable Finding follow(HostContext context, Host host, Part part) {
        HostRecord record = context.draft.build();
        FirmwareSpec spec = host.state() == Host.State.RETIRED
                ? null
                : declared(host, part, record.hardware().model());
        String shown = record.firmware() == null ? null : record.firmware().of(part);
        Flash flash = record.flashes().stream()
                .filter(each -> each.plan().part() == part)
                .findFirst()
                .orElse(null);
        boolean current = spec != null && Versions.same(shown, spec.version());
        if (flash != null
                && (isOutdated(context, host, flash, current) || (spec == null && flash.step() != Step.ENDED))) {
            withdraw(context.draft, flash);
            flash = null;
        }
        if (spec == null || current || !record.progress().atLeast(Milestone.BMC_REACHED)) return null;
        String differs = shown == null
                ? "The %s is declared as %s, and the BMC shows no version.".formatted(part, spec.version())
                : "The %s has the version %s, and is declared as %s.".formatted(part, shown, spec.version());
        if (flash != null && flash.step() == Step.ENDED) {
            // Firmware that falls back by itself would otherwise be flashed again and again.
            Flash.Failed failure = requireNonNullElse(
                    flash.failure(),
                    new Flash.Failed(
                            "ingot has flashed it, and the BMC has gone back on that.", RetryRules.lastRetry(context)));
            context.draft.flash(flash.failing(failure));
            return new Finding(Reason.FLASH_FAILED, differs + " " + failure.message());
        }
        Finding obstacle = obstacle(context, host, spec, shown, flash);
        if (obstacle == null && flash == null) {
            flash = Flash.due(new Flash.Plan(
                    part,
                    host.bmc().address().toString(),
                    requireNonNull(record.hardware().model()).strip(),
                    requireNonNull(shown),
                    spec.version(),
                    requireNonNull(spec.file()).checksum(),
                    false));
            context.draft.flash(flash);
        }
        // A file that is only being checked again calls nothing off, and FlashRules waits for it.
        if (obstacle != null && flash != null && obstacle.reason() != Reason.FETCHING_IMAGE)
            withdraw(context.draft, flash);
        Finding wait = obstacle != null || requireNonNull(flash).step() != Step.DUE
                ? obstacle
                : context.situation.constraints().disruptionWait();
        return wait == null
                ? new Finding(Reason.FLASHING, differs)
                : new Finding(wait.reason(), (differs + " " + wait.message()).strip());
    }

    private static boolean isOutdated(HostContext context, Host host, Flash flash, boolean current) {
        HostRecord record = context.draft.build();
        // An update that has ended stays on record through a mistyped address, so that its file is not tried again.
        if (flash.step() == Step.ENDED
                && !flash.plan().bmc().equals(host.bmc().address().toString())
                && MachineIdentity.hardwareChanged(host, record)) return false;
        if (file(host, flash.plan()) == null) return true;
        if (flash.failure() != null)
            return current || RetryRules.retriedSince(context, flash.failure().retry());
        if (flash.step() == Step.ENDED) return false;
        return current
                || record.firmware() == null
                || !flash.plan().from().equals(record.firmware().of(flash.plan().part()));
    }

    /** Returns why the part is not to be flashed now, or null if it is. */
    private static @Nullable Finding obstacle(
            HostContext context, Host host, FirmwareSpec spec, @Nullable String shown, @Nullable Flash flash) {
        HostRecord record = context.draft.build();
        Profile.Image file = spec.file();
        if (file == null || shown == null) return new Finding(Reason.FIRMWARE_DIFFERS, "");
        if (host.bmc().address().protocol() == BmcAddress.Protocol.IPMI)
            return new Finding(Reason.FIRMWARE_DIFFERS, "IPMI can't flash it.");
        if (record.hardware().model() == null)
            return new Finding(Reason.FIRMWARE_DIFFERS, "The BMC names no model, so ingot flashes nothing.");
        ImageState state = context.situation.daemon().firmware().apply(file);
        if (state instanceof ImageState.Broken broken)
            return new Finding(Reason.FIRMWARE_FILE_UNUSABLE, broken.detail());
        boolean otherFirst = record.flashes().stream()
                .anyMatch(other -> other.plan().part() != spec.part()
                        && (other.wanted()
                                || other.failure() != null
                                || (other.step() == Step.DUE && other.plan().part() == Part.BIOS)));
        // The BIOS goes first whichever of the two files is verified first.
        if (otherFirst || (spec.part() == Part.BMC && flash == null && biosIsToBeFlashed(context, host, record)))
            return new Finding(Reason.WAITING_FOR_TURN, "");
        if (!isFree(host, record, flash))
            return new Finding(
                    Reason.FIRMWARE_DIFFERS, "ingot flashes it once the host runs, and has nothing else to do.");
        return state instanceof ImageState.Verified ? null : new Finding(Reason.FETCHING_IMAGE, "Fetching its file.");
    }

    private static boolean biosIsToBeFlashed(HostContext context, Host host, HostRecord record) {
        FirmwareSpec bios = declared(host, Part.BIOS, record.hardware().model());
        String shown = record.firmware() == null ? null : record.firmware().bios();
        if (bios == null || bios.file() == null || shown == null || Versions.same(shown, bios.version())) return false;
        return !(context.situation.daemon().firmware().apply(bios.file()) instanceof ImageState.Broken);
    }

    private static boolean isFree(Host host, HostRecord record, @Nullable Flash flash) {
        boolean stopping = flash != null && flash.step() == Step.STOPPING;
        boolean begun = flash != null && flash.wanted();
        return (host.state() == Host.State.ACTIVE || host.state() == Host.State.ADOPTED)
                // Some BMCs show neither on nor off while the machine shuts down.
                && (record.power() == Power.ON || stopping)
                && (begun || (record.departure() == null && !record.has(Mark.OWED_POWER) && record.failure() == null))
                && record.install() != null
                && InstallDrift.inService(record)
                && !WipeReason.awaitsJoin(host, record)
                && DrainAndStop.wantedApartFromFirmware(host, record) == null
                && !MachineIdentity.hardwareChanged(host, record)
                && BmcIdentity.contradiction(host, record) == null;
    }

    /** Calls off the updates that have not begun, because ingot stops watching the host. */
    public static void withdrawAll(HostDraft draft) {
        for (Flash flash : draft.flashes) {
            if (flash.step().compareTo(Step.WRITING) < 0) withdraw(draft, flash);
        }
    }

    /** Drops the update from the record. A machine that was being shut down for it is started again. */
    static void withdraw(HostDraft draft, Flash flash) {
        if (flash.step() == Step.STOPPING) Reboots.owePower(draft);
        draft.flash(flash.plan().part(), null);
    }

    /** Returns what a push would flash, or null if nothing. The record is the one that has seen the revision. */
    public static Plan.@Nullable Step plan(Host host, HostRecord record, boolean held) {
        if (record.flashes().stream().allMatch(flash -> flash.step() == Step.ENDED)) return null;
        Condition differs = record.condition(Condition.FIRMWARE_CURRENT);
        if (differs != null && (differs.reason() == Reason.ROLL_HALTED || differs.reason() == Reason.FIRMWARE_DIFFERS))
            return Plan.Step.hold(host.name(), Plan.Certainty.MAY, differs.reason(), differs.message());
        boolean restarts = record.flashes().stream()
                .anyMatch(flash -> flash.step() != Step.ENDED && flash.plan().part() == Part.BIOS);
        return new Plan.Step(
                host.name(),
                Plan.Verb.FLASH,
                Plan.Certainty.MAY,
                held,
                null,
                (differs == null ? "" : differs.message())
                        + (restarts ? " The host is restarted for its BIOS." : "")
                        + (record.activeFlash() != null
                                ? ""
                                : " The first host of a model, and any downgrade, is held for a confirmation once the file is verified."));
    }
}
