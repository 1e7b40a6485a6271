package ingot.simulator.ipmi;

import ingot.bmc.ipmi.wire.Bytes;
import ingot.bmc.ipmi.wire.Packet;
import ingot.bmc.ipmi.wire.Rakp;
import ingot.bmc.ipmi.wire.Suite;
import ingot.secrets.Credentials;
import ingot.simulator.BmcAccount;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.SocketAddress;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Keeps a simulated BMC's IPMI sessions, and answers the handshake that opens one. Any thread may read the counts. */
final class SessionTable {
    static final int SLOTS = 63;
    static final Duration IDLE_LIMIT = Duration.ofSeconds(60);

    private final BmcAccount account;
    private final Set<Integer> suites;
    private final InstantSource clock;
    private final Consumer<BmcSession> onClose;
    private final Map<Integer, BmcSession> table = new ConcurrentHashMap<>();
    private final AtomicInteger refused = new AtomicInteger();

    SessionTable(BmcAccount account, Set<Integer> suites, InstantSource clock, Consumer<BmcSession> onClose) {
        this.account = account;
        this.suites = Set.copyOf(suites);
        this.clock = clock;
        this.onClose = onClose;
    }

    int count() {
        return (int) table.values().stream().filter(session -> !isIdle(session)).count();
    }

    /**
     * Returns how many logins were refused. A client finds out for itself that its password is wrong, so that refusal
     * counts only once the client's next message says so.
     */
    int refused() {
        return refused.get();
    }

    Optional<BmcSession> find(int id) {
        return Optional.ofNullable(table.get(id));
    }

    void touch(BmcSession session) {
        session.heard(clock.instant());
    }

    /** Closes idle sessions. The BMC calls this for each packet, so that it needs no timer while it is idle. */
    void expire() {
        table.values().stream().filter(this::isIdle).forEach(this::close);
    }

    void close(BmcSession session) {
        table.remove(session.id());
        onClose.accept(session);
    }

    void closeAll() {
        table.values().forEach(this::close);
    }

    private boolean isIdle(BmcSession session) {
        return session.lastHeard().plus(IDLE_LIMIT).isBefore(clock.instant());
    }

    /** Returns the answer to a handshake message, or empty if the message gets none. */
    Optional<Buffer> handshake(SocketAddress client, Packet packet) {
        Buffer request = packet.payload();
        if (packet.type() == Packet.OPEN_SESSION && request.length() >= 8 + Suite.ALGORITHMS_LENGTH) {
            return Optional.of(open(client, request));
        }
        if (packet.type() == Packet.RAKP_1 && request.length() >= 28) {
            return find(request.getIntLE(4))
                    .filter(session -> session.codec().isEmpty())
                    .map(session -> challenge(session, request));
        }
        if (packet.type() == Packet.RAKP_3 && request.length() >= 8) {
            return find(request.getIntLE(4)).flatMap(session -> admit(session, request));
        }
        return Optional.empty();
    }

    private Buffer open(SocketAddress client, Buffer request) {
        int tag = request.getByte(0);
        int clientId = request.getIntLE(4);
        Optional<Suite> suite = Stream.of(Suite.values())
                .filter(known -> suites.contains(known.id) && known.isNamedBy(Bytes.from(request, 8)))
                .findFirst();
        if (suite.isEmpty()) return Rakp.header(tag, Rakp.NO_SUITE_MATCHES, clientId);
        // A repeated request takes no second slot.
        BmcSession session = table.values().stream()
                .filter(known -> !known.wasChallenged())
                .filter(known -> known.clientId() == clientId && known.client().equals(client))
                .findFirst()
                .orElseGet(() -> new BmcSession(client, clientId, suite.get(), clock.instant()));
        if (table.size() >= SLOTS && !table.containsKey(session.id())) {
            return Rakp.header(tag, Rakp.NO_FREE_SESSION, clientId);
        }
        table.put(session.id(), session);
        return Rakp.header(tag, Rakp.OK, clientId)
                .setByte(2, (byte) BmcSession.ADMINISTRATOR)
                .appendIntLE(session.id())
                .appendBuffer(suite.get().algorithms());
    }

    private Buffer challenge(BmcSession session, Buffer request) {
        Credentials credentials = account.credentials();
        Buffer name = request.getBuffer(28, Math.min(request.length(), 28 + request.getUnsignedByte(27)));
        if (!name.equals(Buffer.buffer(credentials.username())))
            return refuse(session, request, Rakp.UNAUTHORIZED_NAME);
        return Rakp.header(request.getByte(0), Rakp.OK, session.clientId())
                .appendBuffer(session.challenge(credentials, request.getByte(24), request.getBuffer(8, 24)));
    }

    private Optional<Buffer> admit(BmcSession session, Buffer request) {
        Optional<Buffer> confirmation = session.admit(Bytes.from(request, 8));
        if (confirmation.isPresent()) {
            return confirmation.map(Rakp.header(request.getByte(0), Rakp.OK, session.clientId())::appendBuffer);
        }
        // RAKP message 3 isn't signed, so it must not end a session that is open.
        if (session.codec().isPresent()) return Optional.empty();
        int status = request.getUnsignedByte(1);
        if (status == Rakp.OK || status == Rakp.INVALID_PROOF) {
            return Optional.of(refuse(session, request, Rakp.INVALID_PROOF));
        }
        close(session);
        return Optional.empty();
    }

    private Buffer refuse(BmcSession session, Buffer request, int status) {
        close(session);
        refused.incrementAndGet();
        return Rakp.header(request.getByte(0), status, session.clientId());
    }
}
