package ingot.reconcile;

import static java.util.Objects.requireNonNull;

import ingot.boot.Order;
import ingot.decide.Action;
import ingot.decide.Decide;
import ingot.decide.Decision;
import ingot.decide.Observed;
import ingot.decide.Reply;
import ingot.decide.Situation;
import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.fleet.Mac;
import ingot.fleet.Profile;
import ingot.status.Attempt;
import ingot.status.Disk;
import ingot.status.DiskMark;
import ingot.status.HostRecord;
import ingot.status.Power;
import ingot.status.Sighting;
import ingot.status.Stamp;
import ingot.status.Transition;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Looks after one host: gathers what has been seen, asks {@link Decide}, records the decision, and only then acts on it. */
final class Tender {
    private static final int ROUNDS = 30;

    final BmcLine line;
    private final Engine engine;
    private final String name;
    private final Alarm alarm;
    private final CallSlot caller;
    private final Claimants claimants;
    private final Set<String> told = new HashSet<>();
    /** Whether the BMC has been sent a command in the present attempt. */
    private boolean commanded;

    private Instant since;
    private @Nullable Instant suspendedAt;
    private Observed.BootEvidence boot;

    Tender(Engine engine, String name, Observed.BootEvidence boot) {
        this.boot = boot;
        this.engine = engine;
        this.name = name;
        Runnable wake = () -> engine.roster.wake(name);
        this.line = new BmcLine(engine.ports, wake);
        this.alarm = new Alarm(engine.ports.loop(), wake);
        this.caller = new CallSlot(engine.ports.loop());
        this.claimants = new Claimants(engine, name);
        this.since = engine.ports.loop().now();
    }

    /** Whether this process has watched the whole attempt, and has sent the BMC no command in it. */
    boolean hasTouchedNothing() {
        return !commanded && boot.equals(Observed.BootEvidence.NONE);
    }

    void saw(Sighting sighting) {
        if (boot.sightings().contains(sighting)) return;
        boot = boot.with(sighting);
        tell(sighting.text);
        engine.roster.wake(name);
    }

    void sawOtherPort(Mac mac) {
        boot = new Observed.BootEvidence(boot.sightings(), mac.text(), boot.whole());
        tell("A DHCP request came from its other port " + mac + ".");
    }

    void called(Situation.Incoming call, CompletableFuture<Order> answer) {
        Order refusal = claimants.refusal(call);
        // A refused call must not take the place of the host's own.
        if (refusal != null) answer.complete(refusal);
        else caller.take(call, answer);
        engine.roster.wake(name);
    }

    private void tell(String event) {
        if (told.add(event)) engine.ports.listener().timeline(name, event);
    }

    void restart() {
        since = engine.ports.loop().now();
        suspendedAt = null;
        lookedAway();
        line.doubt();
    }

    /** An inherited attempt whose machine is still off has not booted, so this process will see all of that. */
    private boolean bootIsAhead(HostRecord record) {
        Attempt attempt = record.activeAttempt();
        var power = line.view().power();
        return attempt != null
                && attempt.step() == Attempt.Step.POWER_ON
                && power != null
                && power.value() == Power.OFF;
    }

    /** The boot service may miss a boot from here on, unless ingot has done nothing yet that would lead to one. */
    private void lookedAway() {
        if (commanded || !boot.sightings().isEmpty())
            boot = new Observed.BootEvidence(boot.sightings(), boot.otherPort(), false);
    }

    CompletionStage<Void> close() {
        alarm.set(null);
        caller.drop();
        return line.close();
    }

    void step(Revision revision) {
        Instant now = engine.ports.loop().now();
        Host host = revision.desired().hosts().get(name);
        HostRecord before = engine.ledger.record(name);
        line.follow(
                host,
                host == null ? null : engine.secrets.credentials(host.bmc().credentials()),
                revision.desired().policy(),
                before);
        Decision decision = decide(revision, host, before, now);
        HostRecord record = decision.record();
        if (decision.action() == Action.Simple.FORGET) {
            engine.ledger.forget(name);
            engine.roster.dismiss(name);
            return;
        }
        engine.ledger.put(name, record);
        engine.roster.noteSlot(name, record);
        engine.desk.update(name, host, record);
        if (Transition.isNews(before, record))
            engine.ports.listener().transition(new Transition(name, before, record, now));
        act(decision, revision, host);
    }

    private Decision decide(Revision revision, @Nullable Host host, HostRecord before, Instant now) {
        if (suspendedAt != null) since = since.plus(Duration.between(suspendedAt, now));
        if (!boot.whole() && !commanded && boot.sightings().isEmpty() && bootIsAhead(before))
            boot = Observed.BootEvidence.NONE;
        HostRecord record = before;
        for (int round = 0; round < ROUNDS; round++) {
            boolean pushed =
                    engine.ledger.vitalsAsOf(name, engine.sync().pushedAsOf()) && !Ledger.vital(before, record);
            Decision decision = Decide.next(new Situation(
                    name,
                    revision.desired(),
                    record,
                    new Observed(
                            line.view(),
                            since,
                            boot,
                            pushed,
                            !revision.lacksExclusion(name, record),
                            claimants.takeNews()),
                    engine.services(revision.desired(), host, record),
                    engine.roster.standing(name, record),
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

    private void keepTime(Decision decision, Instant now) {
        boolean suspended = decision.deadline() == Decision.Deadline.SUSPENDED;
        line.decided(decision.deadline() == Decision.Deadline.RESTARTS);
        if (decision.deadline() == Decision.Deadline.RESTARTS) since = now;
        if (suspended && decision.action() == Action.Simple.REST) {
            // Hands are off for who knows how long, and a boot meanwhile may go unanswered.
            since = now;
            lookedAway();
        }
        suspendedAt = suspended ? now : null;
    }

    private void act(Decision decision, Revision revision, @Nullable Host host) {
        Action action = decision.action();
        alarm.set(action instanceof Action.Wait wait ? wait.until() : null);
        if (action == Action.Simple.SYNC) engine.sync().request();
        if (action == Action.Simple.SYNC || caller.current() != null) engine.roster.wakeAfterSync(name);
        // Save first. A BMC can obey and lose the reply, and only the record tells the next run what was begun.
        boolean durable = engine.ledger.durable(name);
        if (!durable) engine.roster.wakeAfterJournal(name);
        boolean command = action.changesMachine();
        if (command && engine.sync().inDoubt()) {
            // The process has stood still, and only a fetch tells whether another daemon took over meanwhile.
            engine.sync().request();
            engine.roster.wakeAfterSync(name);
        } else if (durable || !command) {
            commanded |= command;
            if (action instanceof Action.StopMachine stop) line.stop(stop.permission());
            if (action instanceof Action.Request request)
                line.send(
                        request,
                        () -> engine.desk.isoUrl(
                                requireNonNull(decision.record().attempt())));
        }
        // A report is kept on the line while a push is on its way, since its order may follow.
        boolean soon = action == Action.Simple.SYNC && decision.reply() instanceof Reply.Probe;
        if (durable && caller.current() != null && !soon) caller.answer(order(decision, revision.desired(), host));
    }

    private DiskMark mark() {
        return new DiskMark(engine.fleetId, name);
    }

    private Order order(Decision decision, DesiredState desired, @Nullable Host host) {
        Reply reply = decision.reply();
        if (reply instanceof Reply.Probe probe) return new Order.Probe(probe.endpoint());
        if (reply instanceof Reply.Reset reset) return new Order.Reset(reset.run());
        if (reply instanceof Reply.Write write) {
            Stamp stamp = write.stamp();
            List<Disk> disks = write.allowed().disks();
            tell("The installer was told to write " + disks.get(0).name() + ".");
            Profile profile = requireNonNull(desired.profileOf(requireNonNull(host)));
            String token = engine.desk.firstBootToken(stamp.attempt(), stamp.host());
            return new Order.Write(disks.get(0), host, profile, stamp, token, mark(), disks.subList(1, disks.size()));
        }
        if (reply instanceof Reply.Erase erase)
            return new Order.Wipe(erase.allowed().disks(), mark());
        return switch ((Reply.Simple) reply) {
            case WAIT -> new Order.Wait();
            case REBOOT -> new Order.Reboot();
            case POWER_OFF -> new Order.PowerOff();
            case DONE -> new Order.Done();
            case RUN_KUBEADM ->
                engine.clusters.kubeadm(
                        desired,
                        requireNonNull(host),
                        requireNonNull(decision.record().membership()));
        };
    }
}
