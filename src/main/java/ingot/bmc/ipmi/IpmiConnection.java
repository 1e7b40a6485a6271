package ingot.bmc.ipmi;

import static java.util.Objects.requireNonNull;

import ingot.bmc.BmcException;
import ingot.bmc.ipmi.IpmiTiming.Patience;
import ingot.bmc.ipmi.wire.Bytes;
import ingot.bmc.ipmi.wire.Command;
import ingot.bmc.ipmi.wire.Suite;
import ingot.fleet.BmcAddress;
import ingot.fleet.BmcTuning;
import ingot.secrets.Credentials;
import ingot.status.report.BmcFault.Kind;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The conversation with one BMC: operations take turns, in a session that is opened whenever there is none. */
final class IpmiConnection implements CommandSender {
    private final SharedSocket lane;
    private final IpmiTiming timing;
    private final BmcAddress address;
    private final Credentials credentials;
    private final BmcTuning tuning;

    private Future<?> rested = Future.succeededFuture();
    private Future<?> lastOperation = Future.succeededFuture();
    private Suite suite = Suite.SHA256;
    private @Nullable IpmiSession session;
    private boolean answeredInThisOperation;
    private boolean closed;

    IpmiConnection(
            SharedSocket lane, IpmiTiming timing, BmcAddress address, Credentials credentials, BmcTuning tuning) {
        this.tuning = tuning;
        this.lane = lane;
        this.timing = timing;
        this.address = address;
        this.credentials = credentials;
    }

    SharedSocket lane() {
        return lane;
    }

    IpmiTiming timing() {
        return timing;
    }

    /** The session that gave the latest reply. */
    IpmiSession session() {
        return requireNonNull(session);
    }

    /** Runs the operation on the lane, after all earlier ones. The only method that any thread may call. */
    <T> CompletionStage<T> inTurn(Supplier<Future<T>> operation) {
        Promise<T> result = Promise.promise();
        CompletionStage<T> stage = result.future().toCompletionStage();
        try {
            lane.execute(() -> {
                // Through the event loop, so that a long queue of quick failures doesn't grow the stack.
                lastOperation.onComplete(
                        earlier -> lane.execute(() -> begin(operation).onComplete(result)));
                lastOperation = result.future();
            });
        } catch (RejectedExecutionException vertxHasStopped) {
            result.fail(driverClosed());
        }
        return stage;
    }

    private <T> Future<T> begin(Supplier<Future<T>> operation) {
        answeredInThisOperation = false;
        if (closed) return Future.failedFuture(driverClosed());
        return Future.succeededFuture().compose(nothing -> operation.get());
    }

    private static BmcException driverClosed() {
        return new BmcException(Kind.REJECTED, "The connection to it has been closed.");
    }

    Future<Void> close() {
        closed = true;
        return session != null && session.isOpen() ? session.close() : Future.succeededFuture();
    }

    @Override
    public Future<IpmiReply> ask(Command command, int... data) {
        return askWhileBusy(command, Bytes.of(data), IpmiTiming.BUSY_TRIES);
    }

    private Future<IpmiReply> askWhileBusy(Command command, Buffer data, int tries) {
        return askInTime(command, data).compose(reply -> {
            answeredInThisOperation = true;
            if (!reply.passesByItself()) return Future.succeededFuture(reply);
            if (tries == 1) throw reply.refusal();
            return lane.vertx().timer(timing.busyPause()).compose(paused -> askWhileBusy(command, data, tries - 1));
        });
    }

    /** Rapid commands crash some BMCs. */
    private Future<IpmiReply> askInTime(Command command, Buffer data) {
        long gap = tuning.commandGap().toMillis();
        if (gap == 0) return askInSession(command, data);
        return rested.transform(over -> askInSession(command, data))
                .andThen(answered -> rested = lane.vertx().timer(gap));
    }

    /** The suite that worked last comes first. */
    private List<Suite> suites() {
        Integer only = tuning.cipherSuite();
        return Stream.concat(Stream.of(suite), Stream.of(Suite.values()))
                .distinct()
                .filter(known -> only == null || known.id == only)
                .toList();
    }

    private Future<IpmiReply> askInSession(Command command, Buffer data) {
        if (session == null || !session.isOpen()) return logInAndAsk(command, data);
        // A BMC says nothing to a session that has expired or that it lost in a reboot, so don't wait long to find out.
        // But giving up too soon would cost an open console.
        Patience patience = answeredInThisOperation || session.hasConsole() ? Patience.FULL : Patience.BRIEF;
        Future<IpmiReply> reply = session.ask(command, data, patience);
        // It may have been obeyed, so the driver reads the power before it sends that again.
        return command == Command.CHASSIS_CONTROL ? reply : reply.recover(silence -> logInAndAsk(command, data));
    }

    private Future<IpmiReply> logInAndAsk(Command command, Buffer data) {
        IpmiLogin.checkLengths(credentials);
        return lane.connect(address, timing)
                .compose(link -> new IpmiLogin(link, credentials, suites()).run())
                .compose(opened -> {
                    session = opened;
                    suite = opened.suite();
                    return opened.ask(command, data, Patience.FULL);
                });
    }
}
