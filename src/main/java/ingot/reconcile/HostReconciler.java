package ingot.reconcile;

import static java.util.Objects.requireNonNull;

import ingot.boot.Order;
import ingot.decide.Action;
import ingot.decide.CallReply;
import ingot.decide.HostDecider;
import ingot.decide.HostDecision;
import ingot.decide.HostSituation;
import ingot.decide.Observed;
import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.fleet.Mac;
import ingot.fleet.Profile;
import ingot.reconcile.secrets.TemplateSecrets;
import ingot.status.Power;
import ingot.status.Text;
import ingot.status.Transition;
import ingot.status.host.Attempt;
import ingot.status.host.DiskMark;
import ingot.status.host.HostRecord;
import ingot.status.host.Stamp;
import ingot.status.report.BootEvent;
import ingot.status.report.Disk;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Looks after one host: gathers what has been seen, asks {@link HostDecider}, records the decision, and only then acts
 * on it.
 */
final class HostReconciler {
    private static final int ROUNDS = 30;

    final BmcChannel bmc;
    private final Engine engine;
    private final String name;
    private final LoopTimer timer;
    private final PendingCall caller;
    private final CallFilter callFilter;
    private final Set<String> told = new HashSet<>();
    /** Whether the BMC has been sent a command in the present attempt. */
    private boolean commanded;

    private Instant since;
    private @Nullable Instant suspendedAt;
    private Observed.BootEvidence boot;

    HostReconciler(Engine engine, String name, Observed.BootEvidence boot) {
        this.boot = boot;
        this.engine = engine;
        this.name = name;
        Runnable wake = () -> engine.hosts.wake(name);
        this.bmc = new BmcChannel(engine.ports, wake);
        this.timer = new LoopTimer(engine.ports.loop(), wake);
        this.caller = new PendingCall(engine.ports.loop());
        this.callFilter = new CallFilter(engine, name);
        this.since = engine.ports.loop().now();
    }

    /** Returns whether this process has watched the whole attempt, and has sent the BMC no command in it. */
    boolean hasTouchedNothing() {
        return !commanded && boot.equals(Observed.BootEvidence.NONE);
    }

    void saw(BootEvent event) {
        if (boot.events().contains(event)) return;
        boot = boot.with(event);
        tell(event.text);
        engine.hosts.wake(name);
    }

    void sawOtherPort(Mac mac) {
        boot = new Observed.BootEvidence(boot.events(), mac.text(), boot.whole());
        tell("A DHCP request came from the host's other port " + mac + ".");
    }

    void called(HostSituation.Incoming call, CompletableFuture<Order> answer) {
        Order refusal = callFilter.refusal(call);
        // A refused call must not take the place of the host's own.
        if (refusal != null) answer.complete(refusal);
        else caller.take(call, answer);
        engine.hosts.wake(name);
    }

    private void tell(String event) {
        if (told.add(event)) engine.ports.listener().timeline(name, event);
    }

    void restart() {
        since = engine.ports.loop().now();
        suspendedAt = null;
        noteGapInWatching();
        bmc.dropPendingAnswer();
    }

    /**
     * Returns whether the attempt's machine is still off. This process will then see the whole boot, even if an earlier
     * one began the attempt.
     */
    private boolean bootIsAhead(HostRecord record) {
        Attempt attempt = record.activeAttempt();
        var power = bmc.view().power();
        return attempt != null
                && attempt.step() == Attempt.Step.POWER_ON
                && power != null
                && power.value() == Power.OFF;
    }

    /**
     * Notes that the boot service may have missed part of a boot, unless ingot has done nothing yet that would start
     * one.
     */
    private void noteGapInWatching() {
        if (commanded || !boot.events().isEmpty())
            boot = new Observed.BootEvidence(boot.events(), boot.otherPort(), false);
    }

    CompletionStage<Void> close() {
        timer.set(null);
        caller.drop();
        return bmc.close();
    }

    void step(Revision revision) {
        Instant now = engine.ports.loop().now();
        Host host = revision.desired().hosts().get(name);
        HostRecord before = engine.store.record(name);
        bmc.follow(
                host,
                host == null ? null : engine.secrets.credentials(host.bmc().credentials()),
                revision.desired().policy(),
                before);
        HostDecision decision = decide(revision, host, before, now);
        HostRecord record = decision.record();
        if (decision.action() == Action.Simple.FORGET) {
            engine.store.forget(name);
            engine.hosts.dismiss(name);
            return;
        }
        engine.store.put(name, record);
        engine.hosts.slots.note(name, record);
        engine.bootTable.update(name, host, record);
        if (Transition.isNews(before, record))
            engine.ports.listener().transition(new Transition(name, before, record, now));
        act(decision, revision, host);
    }

    private HostDecision decide(Revision revision, @Nullable Host host, HostRecord before, Instant now) {
        if (suspendedAt != null) since = since.plus(Duration.between(suspendedAt, now));
        if (!boot.whole() && !commanded && boot.events().isEmpty() && bootIsAhead(before))
            boot = Observed.BootEvidence.NONE;
        HostRecord record = before;
        for (int round = 0; round < ROUNDS; round++) {
            boolean pushed =
                    engine.store.vitalsAsOf(name, engine.sync().pushedAsOf()) && !RecordStore.vital(before, record);
            HostDecision decision = HostDecider.next(new HostSituation(
                    name,
                    revision.desired(),
                    record,
                    new Observed(
                            bmc.view(),
                            since,
                            boot,
                            pushed,
                            !revision.lacksExclusion(name, record),
                            callFilter.takeNews()),
                    engine.daemonState(revision.desired(), host, record),
                    engine.hosts.constraints(name, record),
                    caller.current(),
                    now,
                    engine.ports.loop().wallClock(),
                    engine.ports.newId()));
            if (began(record, decision.record())) {
                boot = Observed.BootEvidence.NONE;
                told.clear();
                commanded = false;
            }
            record = decision.record();
            keepTime(decision, now);
            if (decision.action() != Action.Simple.AGAIN) return decision;
        }
        throw new IllegalStateException("no decision is final for " + record);
    }

    private static boolean began(HostRecord before, HostRecord after) {
        Attempt was = before.activeAttempt();
        Attempt now = after.activeAttempt();
        return now != null && (was == null || !was.id().equals(now.id()));
    }

    private void keepTime(HostDecision decision, Instant now) {
        boolean suspended = decision.deadline() == HostDecision.Deadline.SUSPENDED;
        bmc.decided(decision.deadline() == HostDecision.Deadline.RESTARTS);
        if (decision.deadline() == HostDecision.Deadline.RESTARTS) since = now;
        if (suspended && decision.action() == Action.Simple.REST) {
            // ingot leaves the host alone for an unknown time, and a boot during that time may go unanswered.
            since = now;
            noteGapInWatching();
        }
        suspendedAt = suspended ? now : null;
    }

    private void act(HostDecision decision, Revision revision, @Nullable Host host) {
        Action action = decision.action();
        timer.set(action instanceof Action.Wait wait ? wait.until() : null);
        if (action == Action.Simple.SYNC) engine.sync().request();
        if (action == Action.Simple.SYNC || caller.current() != null) engine.hosts.wakeAfterSync(name);
        // Save first. A BMC can obey a command and lose the reply, and then only the record tells the next run what was
        // begun.
        boolean durable = engine.store.durable(name);
        if (!durable) engine.hosts.wakeAfterJournal(name);
        boolean command = action.changesMachine();
        if (command && engine.sync().mayBeReplaced()) {
            // The process has stood still, and only a fetch can tell whether another daemon took over meanwhile.
            engine.sync().request();
            engine.hosts.wakeAfterSync(name);
        } else if (durable || !command) {
            commanded |= command;
            if (action instanceof Action.StopMachine stop) bmc.stop(stop.permission());
            if (action instanceof Action.FlashFirmware flash) bmc.flash(flash.permission());
            if (action instanceof Action.CheckUpdate check) bmc.checkUpdate(check);
            if (action instanceof Action.ReadUpdate read) bmc.readUpdate(read);
            if (action instanceof Action.Request request)
                bmc.send(
                        request,
                        () -> engine.bootTable.urlForBmc(
                                name, requireNonNull(decision.record().attempt())));
        }
        // Leave a member's report unanswered while a push is on its way, because the order to join may follow the push.
        boolean soon = action == Action.Simple.SYNC && decision.reply() instanceof CallReply.Probe;
        if (durable && caller.current() != null && !soon) caller.answer(order(decision, revision.desired(), host));
    }

    private DiskMark mark() {
        return new DiskMark(engine.fleetId, name);
    }

    private Order order(HostDecision decision, DesiredState desired, @Nullable Host host) {
        CallReply reply = decision.reply();
        if (reply instanceof CallReply.Probe probe) return new Order.Probe(probe.endpoint());
        if (reply instanceof CallReply.Join join) return engine.joinOrders.order(requireNonNull(host), join);
        if (reply instanceof CallReply.Reset reset) return new Order.Reset(reset.run());
        if (reply instanceof CallReply.BurnIn test)
            return new Order.BurnIn(test.duration(), requireNonNull(host).architecture());
        if (reply instanceof CallReply.Rescue rescue)
            return new Order.Rescue(rescue.sshKeys(), requireNonNull(host).architecture());
        if (reply instanceof CallReply.Write write) {
            Stamp stamp = write.stamp();
            List<Disk> disks = write.allowed().disks();
            Profile profile = requireNonNull(desired.profileOf(requireNonNull(host)));
            List<Disk> roots = disks.subList(0, host.rootDisk().count());
            tell("The installer was told to write "
                    + Text.names(roots.stream().map(Disk::name).toList()) + ".");
            String token = engine.bootTable.firstBootToken(stamp.attempt(), stamp.host());
            return new Order.Write(
                    roots.get(0),
                    roots.size() > 1 ? roots.get(1) : null,
                    host.bootMac() != null
                            ? host
                            : host.bootingFrom(
                                    new Mac(requireNonNull(decision.record().bootPort()))),
                    profile,
                    stamp,
                    token,
                    TemplateSecrets.of(host, engine.secrets),
                    mark(),
                    disks.subList(roots.size(), disks.size()));
        }
        if (reply instanceof CallReply.Erase erase)
            return new Order.Wipe(erase.allowed().disks(), mark());
        return switch ((CallReply.Simple) reply) {
            case WAIT -> new Order.Wait();
            case REBOOT -> new Order.Reboot();
            case POWER_OFF -> new Order.PowerOff();
            case DONE -> new Order.Done();
        };
    }
}
