package ingot.decide.attempt;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import ingot.decide.Action;
import ingot.decide.CallReply;
import ingot.decide.HostContext;
import ingot.decide.HostDecision;
import ingot.decide.bmc.BmcPolling;
import ingot.decide.bmc.BmcReadings.EventCheck;
import ingot.decide.drift.InputDigests;
import ingot.decide.failure.RetryRules;
import ingot.decide.record.OwnActions;
import ingot.decide.wipe.WipeReason;
import ingot.fleet.Host;
import ingot.status.Finding;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.host.Attempt;
import ingot.status.host.BurnIn;
import ingot.status.host.BurnIn.Step;
import ingot.status.host.HostDraft;
import ingot.status.host.HostRecord;
import ingot.status.host.Milestone;
import ingot.status.host.Stage;
import ingot.status.report.Call;
import ingot.status.report.InstallerAbility;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Tests a machine's hardware between the installer's report and the first write. It begins only where the write would be
 * allowed, so no time goes into a machine that is the wrong one, or whose disk is then held.
 */
public final class BurnInStage {
    static final Finding UNABLE = new Finding(
            Reason.BOOT_FILES_OUTDATED, "The profile asks for a burn-in, and the boot files can't run one.");

    /** A longer gap between two notes of the installer's calls could end the consent that the write needs. */
    private static final Duration NOTE_WATCH_EVERY = Duration.ofMinutes(30);

    private BurnInStage() {}

    public static boolean isDue(Host host, HostRecord record) {
        return host.needs().burnIn() != null
                && record.burnIn() == null
                && WipeReason.of(host, record) == WipeReason.FIRST_INSTALL;
    }

    static Action begin(HostContext context, Host host, Attempt attempt, Call.Report report) {
        if (!report.machine().abilities().contains(InstallerAbility.BURNIN))
            return fail(context, host, attempt, UNABLE);
        context.draft.burnIn = new BurnIn(Step.WAITING, report.boot(), 0, null);
        return context.restart();
    }

    /** Ends a burn-in that ingot no longer follows. The installer is told to stop the load at its next call. */
    public static void end(HostDraft draft) {
        BurnIn burnIn = draft.burnIn;
        if (burnIn != null) draft.burnIn = burnIn.step().compareTo(Step.PASSED) >= 0 ? burnIn.at(Step.DONE) : null;
    }

    static Action advance(HostContext context, Host host, Attempt attempt, @Nullable Call call) {
        BurnIn burnIn = requireNonNull(context.draft.burnIn);
        Duration duration = host.needs().burnIn();
        boolean own = call != null && burnIn.boot().equals(call.boot());
        boolean newBoot = !own && call instanceof Call.Report;
        boolean slotFree = context.situation.constraints().slotFree();
        if ((newBoot && burnIn.step() == Step.WAITING) || (burnIn.step() == Step.PASSED && slotFree)) {
            end(context.draft);
            return context.restart();
        }
        if (duration == null && burnIn.step() != Step.PASSED) return moveTo(context, burnIn.at(Step.PASSED));
        Instant noted = context.draft.attemptedAt;
        if (own && noted != null && context.past(context.monotonic(noted).plus(NOTE_WATCH_EVERY)))
            OwnActions.attemptBegan(context);
        if (duration != null && burnIn.step() == Step.RUNNING)
            return run(context, host, attempt, duration, own || newBoot ? call : null);
        if (burnIn.step() == Step.PASSED) {
            show(
                    context,
                    Reason.WAITING_FOR_SLOT,
                    "The burn-in is over. The host waits behind "
                            + Text.count(context.policy.maxInstalling(), "other install") + ".");
        } else if (!context.situation.constraints().burnSlotFree()) {
            show(
                    context,
                    Reason.WAITING_FOR_BURN_IN,
                    "The host waits behind " + Text.count(context.policy.maxBurningIn(), "other burn-in")
                            + " in its rack.");
        } else {
            show(context, Reason.BURNING_IN, progress(0));
            EventCheck before = recentEvents(context);
            if (own && call instanceof Call.Report)
                return before == null
                        ? readEvents(context)
                        : moveTo(context, new BurnIn(Step.RUNNING, burnIn.boot(), 0, digests(before)));
        }
        Duration allowed = context.policy.timeouts().install();
        if (!own && !newBoot) return AttemptSteps.awaitEvidence(context, host, attempt, allowed, Milestone.WRITTEN);
        context.deadline = HostDecision.Deadline.RESTARTS;
        return new Action.Wait(context.now.plus(allowed));
    }

    private static Action run(HostContext context, Host host, Attempt attempt, Duration duration, @Nullable Call call) {
        BurnIn burnIn = requireNonNull(context.draft.burnIn);
        show(context, Reason.BURNING_IN, progress(burnIn.percent()));
        if (call instanceof Call.Failed failed) return fail(context, host, attempt, RescueJob.toolsFailed(failed));
        if (call instanceof Call.Report report && !report.boot().equals(burnIn.boot()))
            return cutShort(context, host, attempt, "The machine restarted");
        if (call instanceof Call.Report) context.reply = new CallReply.BurnIn(duration);
        if (call instanceof Call.Burning burning) {
            context.reply = CallReply.Simple.WAIT;
            if (!burning.faults().isEmpty()) return failed(context, host, attempt, String.join(" ", burning.faults()));
            int percent = burning.percent() / 10 * 10;
            if (percent > burnIn.percent())
                return moveTo(context, new BurnIn(Step.RUNNING, burnIn.boot(), percent, burnIn.events()));
        }
        if (burnIn.percent() == 100) return judgeEvents(context, host, attempt, burnIn);
        Instant limit = context.after(
                duration.dividedBy(10).plus(context.policy.timeouts().networkBoot()));
        return context.past(limit)
                ? cutShort(context, host, attempt, "The machine stopped making progress")
                : new Action.Wait(limit);
    }

    private static Action judgeEvents(HostContext context, Host host, Attempt attempt, BurnIn burnIn) {
        String before = burnIn.events();
        if (before == null) return moveTo(context, burnIn.at(Step.PASSED));
        EventCheck after = recentEvents(context);
        if (after == null) return readEvents(context);
        List<String> news = requireNonNullElse(after.critical(), List.<String>of()).stream()
                .filter(entry -> !before.contains(digest(entry)))
                .toList();
        return news.isEmpty()
                ? moveTo(context, burnIn.at(Step.PASSED))
                : failed(context, host, attempt, "The BMC logged: " + Text.names(news) + ".");
    }

    /**
     * Returns a reading of the event log that is new enough, or null if there is none yet. A log that can't be read holds
     * the host up only for {@code timeouts.bmc}.
     */
    private static @Nullable EventCheck recentEvents(HostContext context) {
        EventCheck check = context.bmc.readings().events();
        boolean recent = check != null
                && check.critical() != null
                && !check.at().isBefore(context.situation.observed().since());
        if (recent) return check;
        return context.past(context.after(context.policy.timeouts().bmc())) ? new EventCheck(context.now, null) : null;
    }

    private static Action readEvents(HostContext context) {
        EventCheck last = context.bmc.readings().events();
        Action read = BmcPolling.ask(context, Action.Request.READ_EVENTS);
        boolean failed = last != null && last.critical() == null;
        return HostContext.by(
                context.after(context.policy.timeouts().bmc()),
                last != null && failed
                        ? context.at(last.at().plus(BmcPolling.requestTimeout(context.policy)), read)
                        : read);
    }

    private static @Nullable String digests(EventCheck check) {
        return check.critical() == null
                ? null
                : check.critical().stream().map(BurnInStage::digest).distinct().collect(Collectors.joining(" "));
    }

    private static String digest(String entry) {
        return InputDigests.digest(entry).substring(0, 8);
    }

    private static String progress(int percent) {
        return "The burn-in is at " + percent + "%.";
    }

    private static void show(HostContext context, Reason reason, String message) {
        context.show(Phase.PROVISIONING, Stage.INSTALL, reason, message);
    }

    private static Action moveTo(HostContext context, BurnIn next) {
        context.draft.burnIn = next;
        return context.restart();
    }

    /** The network or a person may be the cause, so the host gets its other tries. */
    private static Action cutShort(HostContext context, Host host, Attempt attempt, String what) {
        int percent = requireNonNull(context.draft.burnIn).percent();
        return fail(
                context,
                host,
                attempt,
                new Finding(
                        Reason.INSTALL_TIMED_OUT,
                        "%s at %d%% of its burn-in. Nothing was written.".formatted(what, percent)));
    }

    private static Action failed(HostContext context, Host host, Attempt attempt, String evidence) {
        return fail(context, host, attempt, new Finding(Reason.BURN_IN_FAILED, "The burn-in failed. " + evidence));
    }

    private static Action fail(HostContext context, Host host, Attempt attempt, Finding why) {
        return RetryRules.failAttempt(context, host, attempt, why, Milestone.WRITTEN);
    }
}
