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

/** Runs the operations on one BMC one at a time, and logs in whenever there is no open session. */
final class IpmiConnection implements CommandSender {
    private final SharedSocket sharedSocket;
    private final IpmiTiming timing;
    private final BmcAddress address;
    private final Credentials credentials;
    private final BmcTuning tuning;

    private Future<?> gapOver = Future.succeededFuture();
    private Future<?> lastOperation = Future.succeededFuture();
    private Suite suite = Suite.SHA256;
    private @Nullable IpmiSession session;
    private boolean answeredInThisOperation;
    private boolean closed;

    IpmiConnection(
            SharedSocket sharedSocket,
            IpmiTiming timing,
            BmcAddress address,
            Credentials credentials,
            BmcTuning tuning) {
        this.tuning = tuning;
        this.sharedSocket = sharedSocket;
        this.timing = timing;
        this.address = address;
        this.credentials = credentials;
    }

    SharedSocket sharedSocket() {
        return sharedSocket;
    }

    IpmiTiming timing() {
        return timing;
    }

    Credentials credentials() {
        return credentials;
    }

    /** Returns the session that gave the latest reply. */
    IpmiSession session() {
        return requireNonNull(session);
    }

    /**
     * Runs the operation on the socket's event loop, after all earlier operations. Any thread may call this method,
     * while the methods that talk to the BMC must be called on that event loop.
     */
    <T> CompletionStage<T> enqueue(Supplier<Future<T>> operation) {
        Promise<T> result = Promise.promise();
        CompletionStage<T> stage = result.future().toCompletionStage();
        try {
            sharedSocket.execute(() -> {
                // Each operation starts as a new task, so that a long queue of quick failures doesn't grow the stack.
                lastOperation.onComplete(
                        earlier -> sharedSocket.execute(() -> begin(operation).onComplete(result)));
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
        return new BmcException(Kind.REJECTED, "The connection to the BMC has been closed.");
    }

    Future<Void> close() {
        closed = true;
        return session != null && session.isOpen() ? session.close() : Future.succeededFuture();
    }

    Future<Void> greet() {
        return sharedSocket
                .connect(address, timing)
                .compose(link -> IpmiLogin.greet(link, Patience.SPARSE).andThen(greeted -> link.close()));
    }

    /** Opens and closes a second session with another password, and leaves the present session as it is. */
    Future<Void> tryLogin(String password) {
        return logIn(new Credentials(credentials.username(), password)).compose(IpmiSession::close);
    }

    @Override
    public Future<IpmiReply> ask(Command command, int... data) {
        return askWhileBusy(command, Bytes.of(data), IpmiTiming.BUSY_TRIES);
    }

    private Future<IpmiReply> askWhileBusy(Command command, Buffer data, int tries) {
        return askAfterGap(command, data).compose(reply -> {
            answeredInThisOperation = true;
            if (!reply.isTemporary()) return Future.succeededFuture(reply);
            if (tries == 1) throw reply.refusal();
            return sharedSocket
                    .vertx()
                    .timer(timing.busyPause())
                    .compose(paused -> askWhileBusy(command, data, tries - 1));
        });
    }

    /** Sends the command once the host's command gap has passed, since rapid commands crash some BMCs. */
    private Future<IpmiReply> askAfterGap(Command command, Buffer data) {
        long gap = tuning.commandGap().toMillis();
        if (gap == 0) return askInSession(command, data);
        return gapOver.transform(over -> askInSession(command, data))
                .andThen(answered -> gapOver = sharedSocket.vertx().timer(gap));
    }

    /** Returns the cipher suites to try, beginning with the suite that worked last. */
    private List<Suite> suites() {
        Integer only = tuning.cipherSuite();
        return Stream.concat(Stream.of(suite), Stream.of(Suite.values()))
                .distinct()
                .filter(known -> only == null || known.id == only)
                .toList();
    }

    private Future<IpmiReply> askInSession(Command command, Buffer data) {
        if (session == null || !session.isOpen()) return logInAndAsk(command, data);
        // A BMC ignores a session that has expired or that it lost in a reboot, so the first command waits only
        // briefly. A session with a console gets the full wait, because giving up would end the console.
        Patience patience = answeredInThisOperation || session.hasConsole() ? Patience.FULL : Patience.BRIEF;
        Future<IpmiReply> reply = session.ask(command, data, patience);
        // The BMC may have obeyed an unanswered power command, so the driver reads the power before it repeats one.
        // After an unanswered change of the password, a login might be refused, and refusals lock accounts.
        if (command == Command.CHASSIS_CONTROL || command == Command.SET_USER_PASSWORD) return reply;
        return reply.recover(silence -> logInAndAsk(command, data));
    }

    private Future<IpmiReply> logInAndAsk(Command command, Buffer data) {
        return logIn(credentials).compose(opened -> {
            session = opened;
            suite = opened.suite();
            return opened.ask(command, data, Patience.FULL);
        });
    }

    private Future<IpmiSession> logIn(Credentials login) {
        IpmiLogin.checkLengths(login);
        return sharedSocket.connect(address, timing).compose(link -> new IpmiLogin(link, login, suites()).run());
    }
}
