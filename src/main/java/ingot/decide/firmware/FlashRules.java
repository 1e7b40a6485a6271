package ingot.decide.firmware;

import static java.util.Objects.requireNonNull;

import ingot.decide.HostContext;
import ingot.decide.bmc.UpdateCheck;
import ingot.decide.confirm.ClearanceCheck;
import ingot.decide.disruption.DrainAndStop;
import ingot.decide.disruption.TurnChecks;
import ingot.decide.identity.BmcIdentity;
import ingot.decide.power.PowerSwitching;
import ingot.fleet.FirmwareSpec;
import ingot.fleet.Host;
import ingot.fleet.Profile;
import ingot.status.Power;
import ingot.status.host.Disruption.Purpose;
import ingot.status.host.Flash;
import ingot.status.host.HostRecord;
import ingot.status.host.Target;
import ingot.status.report.ImageState;
import ingot.status.report.Inventory;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a BMC may be given a firmware file now. Every upload needs an {@link Allowed}, which only this class can
 * create.
 */
public final class FlashRules {
    private FlashRules() {}

    static Verdict judge(HostContext context, Host host, Flash flash) {
        HostRecord record = context.draft.build();
        Flash.Plan plan = flash.plan();
        if (!isUnsent(context, flash)) return Obstacle.MAY_HAVE_BEEN_SENT;
        Profile.Image file = FirmwareSync.file(host, plan);
        boolean inService = host.state() == Host.State.ACTIVE || host.state() == Host.State.ADOPTED;
        if (file == null
                || !inService
                || record.excluded() != null
                || DrainAndStop.wantedApartFromFirmware(host, record) != null) return Obstacle.NOT_ASKED;
        if (!(context.situation.daemon().firmware().apply(file) instanceof ImageState.Verified))
            return Obstacle.FILE_NOT_VERIFIED;
        if (ClearanceCheck.blocks(host, record, context.situation.daemon().epoch())) return Obstacle.NOT_CLEARED;
        if (TurnChecks.due(context, Purpose.FLASH)
                || TurnChecks.windowHasClosed(context, Purpose.FLASH)
                || context.situation.constraints().disruptionWait() != null) return Obstacle.NOT_ITS_TURN;
        if (!BmcIdentity.recentlyShown(context)) return Obstacle.MACHINE_UNKNOWN;
        Inventory shown = requireNonNull(context.bmc.inventory()).value();
        String model = shown.hardware().model();
        if (BmcIdentity.hasChanged(context, host)
                || model == null
                || !plan.model().equalsIgnoreCase(model.strip())
                || !plan.from().equals(shown.firmware().of(plan.part()))) return Obstacle.OTHER_MACHINE;
        if (plan.part() == FirmwareSpec.Part.BIOS && !PowerSwitching.reached(context, Power.OFF))
            return PowerSwitching.reached(context, Power.ON) ? Obstacle.RUNNING : Obstacle.POWER_UNKNOWN;
        // The next daemon must know of the upload, and a replaced daemon must make none.
        if (context.situation.daemon().git() != null) return Obstacle.GIT_UNREACHABLE;
        if (!context.mayAct()) return Obstacle.NOT_PUSHED;
        return new Allowed(plan.part(), file, requireNonNull(flash.upload()).id());
    }

    /** Whether this process has recorded the upload itself, and has not made it yet. */
    static boolean isUnsent(HostContext context, Flash flash) {
        UpdateCheck check = context.bmc.readings().update();
        return flash.step() == Flash.Step.WRITING
                && check != null
                && check.unsent()
                && check.upload().equals(requireNonNull(flash.upload()).id());
    }

    /** Returns what a person must confirm for the host's update, or null if no confirmation of its own is needed. */
    public static @Nullable Target target(Host host, HostRecord record) {
        Flash.Plan plan = requireNonNull(record.activeFlash()).plan();
        boolean newer = Versions.isNewer(plan.version(), plan.from());
        if (newer && !plan.first()) return null;
        return BmcIdentity.machine(
                Target.Kind.FIRMWARE,
                host,
                record,
                describe(plan)
                        + (plan.first() ? ", as the first of its model" : "")
                        + (newer ? "" : ", and that may be a downgrade"));
    }

    /** Says what would happen to the machine. The text is part of a confirmation's digest, so it must not be reworded. */
    public static String describe(Flash.Plan plan) {
        return "would have its %s flashed from %s to %s with the file %s"
                .formatted(plan.part(), plan.from(), plan.version(), plan.checksum());
    }

    sealed interface Verdict {}

    enum Obstacle implements Verdict {
        MAY_HAVE_BEEN_SENT,
        NOT_ASKED,
        FILE_NOT_VERIFIED,
        NOT_CLEARED,
        NOT_ITS_TURN,
        /** The BMC must first show which machine it controls. */
        MACHINE_UNKNOWN,
        /** The BMC shows another machine, model or version than the update was planned for. */
        OTHER_MACHINE,
        POWER_UNKNOWN,
        /** Some BMCs reset a running machine to write its BIOS. */
        RUNNING,
        GIT_UNREACHABLE,
        NOT_PUSHED
    }

    /** The permission to give one BMC one file, once. */
    public static final class Allowed implements Verdict {
        private final FirmwareSpec.Part part;
        private final Profile.Image file;
        private final String upload;

        private Allowed(FirmwareSpec.Part part, Profile.Image file, String upload) {
            this.part = part;
            this.file = file;
            this.upload = upload;
        }

        public FirmwareSpec.Part part() {
            return part;
        }

        public Profile.Image file() {
            return file;
        }

        public String upload() {
            return upload;
        }
    }
}
