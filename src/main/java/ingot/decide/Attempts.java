package ingot.decide;

import static java.util.Objects.requireNonNull;

import ingot.decide.Action.Request;
import ingot.fleet.Host;
import ingot.status.Anchor;
import ingot.status.Attempt;
import ingot.status.Attempt.Purpose;
import ingot.status.Attempt.Step;
import ingot.status.Call;
import ingot.status.Draft;
import ingot.status.Failure;
import ingot.status.Finding;
import ingot.status.HostRecord;
import ingot.status.HostRecord.Mark;
import ingot.status.Membership;
import ingot.status.Milestone;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.Stage;
import ingot.status.Text;
import java.time.Duration;
import java.util.List;
import java.util.Objects;

/** Moves an attempt from step to step. It only ever moves forward: on evidence, or to its end on a deadline. */
final class Attempts {
    private Attempts() {}

    static Action advance(Turn t, Host host, Attempt attempt) {
        // A write that may be under way is never cut short: that would leave neither the old system nor the new.
        if (attempt.permit() == null && !stillWanted(t, host, attempt)) {
            callOff(t);
            return t.restart();
        }
        if (attempt.step().compareTo(Step.POWER_ON) <= 0 && BmcIdentity.hasChanged(t, host)) {
            callOff(t);
            t.r.marks.removeAll(List.of(Mark.OWED_POWER, Mark.POWERED_BY_INGOT));
            return t.restart();
        }
        if (attempt.step() != Step.JOIN) show(t, attempt);
        Call call = t.callFrom(attempt);
        // Nothing has been done to the machine, so it need not hold a slot while Git is away.
        if (t.in.services().git() != null
                && !t.in.observed().pushed()
                && t.in.observed().boot().whole()
                && !attempt.awaitsEject()
                && attempt.step().compareTo(Step.POWER_ON) <= 0) {
            return callOffUntouched(t);
        }
        boolean booting = attempt.step() == Step.POWER_ON || attempt.step() == Step.NETWORK_BOOT;
        if (booting && attempt.purpose() != Purpose.BOOT && call instanceof Call.Report) {
            return moveTo(t, attempt, Step.INSTALL, Milestone.INSTALLER_CALLED);
        }
        return switch (attempt.step()) {
            case POWER_OFF -> {
                // An installer that switches its machine off by itself need not be forced.
                if (attempt.awaitsEject()) dismissInstaller(t);
                yield powerOff(t, host, attempt);
            }
            case POWER_ON -> powerOn(t, host, attempt);
            case NETWORK_BOOT ->
                awaitEvidence(t, host, attempt, t.policy.timeouts().networkBoot(), Milestone.INSTALLER_CALLED);
            case INSTALL -> Writing.advance(t, host, attempt, call);
            case FIRST_BOOT -> {
                dismissInstaller(t);
                // The installer has not heard its answer yet, so the new system has had no time to boot.
                if (call instanceof Call.Written) t.deadline = Decision.Deadline.RESTARTS;
                yield awaitEvidence(t, host, attempt, t.policy.timeouts().firstBoot(), Milestone.BOOTED);
            }
            case JOIN -> Joining.advance(t, host, attempt);
            case ENDED -> throw new IllegalStateException("the attempt has ended");
        };
    }

    static boolean stillWanted(Turn t, Host host, Attempt attempt) {
        HostRecord record = t.r.build();
        Anchor declared = Identity.anchor(host, record.hardware());
        if (!declared.bmc().equals(attempt.machine().bmc())
                || !Objects.equals(declared.bootMac(), attempt.machine().bootMac())) return false;
        Grounds grounds = Grounds.of(host, record);
        if (attempt.purpose() == Purpose.BOOT)
            return grounds == null && (Grounds.awaitsBoot(host, record) || Grounds.awaitsJoin(host, record));
        if (!Objects.equals(attempt.media(), MediaBoot.declared(host))) return false;
        if (grounds == null
                || record.cleared() == null
                || (grounds == Grounds.RETIRED) != (attempt.purpose() == Purpose.ERASE)) return false;
        // Consent to stop a machine that someone else started may have been taken back.
        return grounds != Grounds.FIRST_INSTALL || !attempt.wasRunning() || Gate.mayTakeOver(host, record);
    }

    /** Ends an attempt that has no permit, and sends its installer away. */
    static void callOff(Turn t) {
        Attempt attempt = t.r.attempt;
        if (attempt != null && attempt.active() && attempt.permit() == null) {
            t.r.attempt = attempt.at(Step.ENDED);
            OwnWork.attemptEnds(t, attempt);
            // A join that nobody follows would leave its member in etcd, and block every other.
            if (t.r.membership != null && t.r.membership.step() == Membership.Step.JOINING)
                t.r.membership = t.r.membership.at(Membership.Step.PREPARING, null);
            if (attempt.wasRunning()) {
                if (attempt.step() == Step.POWER_OFF || attempt.step() == Step.POWER_ON) t.r.marks.add(Mark.OWED_POWER);
            }
            if (t.r.install != null && t.r.partial == null)
                t.r.reach(t.r.install.awaitsBoot() ? Milestone.WRITTEN : Milestone.BOOTED);
        }
        if (attempt != null
                && attempt.active()
                && attempt.permit() != null
                && t.callFrom(attempt) instanceof Call.Report report) {
            Writing.withdraw(t, attempt, report);
        }
        dismissInstaller(t);
    }

    /** The same for an attempt that has sent no command, and so owes the machine no power. */
    private static Action callOffUntouched(Turn t) {
        boolean owed = t.r.marks.contains(Mark.OWED_POWER);
        callOff(t);
        if (!owed) t.r.marks.remove(Mark.OWED_POWER);
        return t.restart();
    }

    /** Answers an installer that has nothing more to do. */
    static void dismissInstaller(Turn t) {
        Attempt attempt = t.r.attempt;
        Call call = t.callFrom(attempt);
        if (attempt == null
                || call == null
                || call instanceof Call.Booted
                || call instanceof Call.Node
                || call instanceof Call.Working) return;
        if (!attempt.active() || attempt.purpose() == Purpose.BOOT) t.reply = parting(t.r, attempt);
    }

    /** The machine is left as it was found: running if it has something whole to run, and else off. */
    static Reply.Simple parting(Draft r, Attempt attempt) {
        // That may be a stranger, which should get back to whatever it was doing.
        if (r.failure != null && r.failure.reason() == Reason.IDENTITY_MISMATCH) return Reply.Simple.REBOOT;
        if (r.marks.contains(Mark.POWERED_BY_INGOT)) return Reply.Simple.POWER_OFF;
        // The ISO is ejected, with the power off, before the new system first boots.
        if (attempt.awaitsEject()) return Reply.Simple.POWER_OFF;
        boolean damaged = r.partial != null && !(attempt.wasRunning() && r.marks.contains(Mark.WRITE_UNWATCHED));
        boolean whole = !damaged && !r.marks.contains(Mark.RETIRED) && (attempt.wasRunning() || r.install != null);
        return whole ? Reply.Simple.REBOOT : Reply.Simple.POWER_OFF;
    }

    private static Action powerOff(Turn t, Host host, Attempt attempt) {
        if (!t.in.observed().pushed()) return awaitGit(t);
        if (Switching.reached(t, Power.OFF)) {
            t.r.power = Power.OFF;
            Switching.wentOff(t);
            t.r.attempt = attempt.at(Step.POWER_ON);
            return t.restart();
        }
        if (Switching.failed(t, host)) return switching(t, host, attempt, Power.OFF, Action.Simple.REST);
        if (Switching.reached(t, Power.ON)) t.r.power = Power.ON;
        return Turn.by(
                Switching.deadline(t), Switching.off(t, host, obstacle -> mayNotStop(t, host, attempt, obstacle)));
    }

    /** Ends the attempt. The rules between attempts then show what the host waits for. */
    private static Action mayNotStop(Turn t, Host host, Attempt attempt, StopRules.Obstacle obstacle) {
        if (obstacle == StopRules.Obstacle.DAEMON_MAY_BE_STALE) return awaitGit(t);
        if (obstacle == StopRules.Obstacle.MAY_NOT_FORCE) {
            Finding why = Switching.didNotShutDown(t);
            Failure first = t.r.failure;
            // A system that never came up ignores the request too, and its first fault is the one to mend.
            boolean secondary = attempt.purpose() == Purpose.BOOT
                    && first != null
                    && first.missed().atLeast(Milestone.BOOTED)
                    && first.reason().kind == Reason.Kind.FAULT;
            if (first != null && secondary)
                why = new Finding(
                        first.reason(),
                        first.held().isEmpty() ? first.message() + " " + why.message() : first.message());
            return Failures.ofAttempt(
                    t,
                    host,
                    attempt,
                    why,
                    first != null && secondary ? first.missed() : Milestone.POWERED,
                    List.of(Targets.forceOff(host, t.r.build())));
        }
        if (obstacle == StopRules.Obstacle.NOT_ITS_TURN) Departing.giveTurnBack(t);
        if (t.bmc.sent() == null && t.in.observed().boot().whole()) return callOffUntouched(t);
        callOff(t);
        return t.restart();
    }

    private static Action powerOn(Turn t, Host host, Attempt attempt) {
        // A machine that was running was stopped after the push, and is started whatever has become of Git since.
        if (!t.in.observed().pushed() && !attempt.wasRunning()) return awaitGit(t);
        boolean install = attempt.purpose() != Purpose.BOOT;
        Action removal = install ? Departing.awaitRemoval(t) : null;
        if (removal != null) return removal;
        Finding rival = install ? null : Belonging.rivalInit(t);
        if (rival != null && !Switching.reached(t, Power.ON))
            return Failures.ofAttempt(t, host, attempt, rival, Milestone.JOINED);
        // A BMC opens an ISO while the machine is still off.
        boolean seenBooting = install
                && !attempt.needsMedia()
                && !t.in.observed().boot().sightings().isEmpty();
        if (Switching.reached(t, Power.ON) || seenBooting) {
            // This daemon has watched the whole step and has not switched the machine on, so someone else has.
            BmcView.Sent sent = t.bmc.sent();
            if (install
                    && (sent == null || !sent.toldToStart())
                    && t.in.observed().boot().whole()
                    && !seenBooting) {
                OwnWork.forget(t);
                if (!attempt.wasRunning()) t.r.cleared = null;
                return callOffUntouched(t);
            }
            // Without the BMC's word that it took the command, a person may be the one who started the machine.
            if (install && !seenBooting && (sent == null || sent.command() != Request.POWER_ON || sent.fault() != null))
                t.r.marks.add(Mark.START_UNWATCHED);
            Step next = install
                    ? Step.NETWORK_BOOT
                    : requireNonNull(t.r.install).awaitsBoot() ? Step.FIRST_BOOT : Step.JOIN;
            return moveTo(t, attempt, next, Milestone.POWERED);
        }
        if (attempt.needsMedia()) return MediaBoot.powerOn(t, host, attempt);
        if (MediaBoot.ejectsFirst(t))
            return switching(t, host, attempt, Power.ON, BmcWatch.ask(t, Request.EJECT_MEDIA));
        return switching(
                t,
                host,
                attempt,
                Power.ON,
                Switching.on(t, install ? InstallerBoot.request(t, host) : Request.BOOT_DISK_ONCE));
    }

    private static Action awaitGit(Turn t) {
        Finding obstacle = t.in.services().git();
        if (obstacle != null) t.show(Phase.PROVISIONING, Stage.BMC, obstacle);
        return t.suspend(Action.Simple.SYNC);
    }

    static Action switching(Turn t, Host host, Attempt attempt, Power target, Action next) {
        if (Switching.failed(t, host))
            return Failures.ofAttempt(t, host, attempt, Switching.diagnose(t, host, target), Milestone.POWERED);
        return Turn.by(Switching.deadline(t), next);
    }

    private static Action moveTo(Turn t, Attempt attempt, Step step, Milestone proved) {
        t.r.attempt = attempt.at(step);
        t.r.marks.remove(Mark.OWED_BOOT);
        t.r.power = Power.ON;
        t.r.reach(proved);
        show(t, t.r.attempt);
        return t.restart();
    }

    static Action awaitEvidence(Turn t, Host host, Attempt attempt, Duration allowed, Milestone next) {
        if (!t.past(t.after(allowed))) return new Action.Wait(t.after(allowed));
        return Failures.ofAttempt(
                t,
                host,
                attempt,
                attempt.media() != null && next == Milestone.INSTALLER_CALLED
                        ? MediaBoot.overdue(
                                host, attempt.media(), t.in.observed().boot(), allowed)
                        : Diagnose.overdue(host, next, t.in.observed().boot(), t.in.services(), allowed),
                next);
    }

    static void show(Turn t, Attempt attempt) {
        if (attempt.purpose() == Purpose.BOOT) {
            t.show(
                    Phase.PROVISIONING,
                    Stage.FIRST_BOOT,
                    Reason.FIRST_BOOTING,
                    "Its disk is written. Waiting for the installed system to call in.");
        } else if (attempt.step() == Step.NETWORK_BOOT) {
            t.show(
                    Phase.PROVISIONING,
                    Stage.NETWORK_BOOT,
                    Reason.NETWORK_BOOTING,
                    attempt.media() == null
                            ? "It is on. Waiting for the installer to call in."
                            : "It is on. Waiting for the installer to boot from virtual media and call in.");
        } else if (attempt.step() != Step.INSTALL) {
            t.show(
                    Phase.PROVISIONING,
                    Stage.BMC,
                    Reason.CHANGING_POWER,
                    attempt.media() == null ? "Starting it from the network." : "Starting it from virtual media.");
        } else {
            boolean erase = attempt.purpose() == Purpose.ERASE;
            String doing = attempt.permit() == null
                    ? "The installer has called in."
                    : erase
                            ? "Erasing " + Text.names(attempt.permit().work().disks()) + "."
                            : "Writing the image to "
                                    + attempt.permit().work().disks().get(0) + ".";
            t.show(Phase.PROVISIONING, Stage.INSTALL, erase ? Reason.ERASING : Reason.INSTALLING, doing);
        }
    }
}
