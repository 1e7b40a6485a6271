package ingot.simulator.ipmi;

import ingot.bmc.ipmi.wire.Bytes;
import ingot.bmc.ipmi.wire.Code;
import ingot.bmc.ipmi.wire.Codec;
import ingot.bmc.ipmi.wire.Guid;
import ingot.bmc.ipmi.wire.Message;
import ingot.bmc.ipmi.wire.Rakp;
import ingot.bmc.ipmi.wire.Suite;
import ingot.secrets.Credentials;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.SocketAddress;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The simulated BMC's side of one IPMI session, from the first handshake message on. */
final class BmcSession {
    private static final int USER = 2;
    private static final int OPERATOR = 3;
    static final int ADMINISTRATOR = 4;
    private static final int PRIVILEGE_BEYOND_LIMIT = 0x81;

    private final int id = Bytes.randomSessionId();
    private final Buffer random = Bytes.random(16);
    private final SocketAddress client;
    private final int clientId;
    private final Suite suite;
    private volatile Instant lastHeard;

    private @Nullable Rakp rakp;
    private @Nullable Codec codec;
    private int privilegeLimit;
    private int privilege = USER;
    private @Nullable Message lastRequest;
    private @Nullable Message lastResponse;

    BmcSession(SocketAddress client, int clientId, Suite suite, Instant now) {
        this.client = client;
        this.clientId = clientId;
        this.suite = suite;
        this.lastHeard = now;
    }

    int id() {
        return id;
    }

    SocketAddress client() {
        return client;
    }

    int clientId() {
        return clientId;
    }

    Instant lastHeard() {
        return lastHeard;
    }

    void heard(Instant now) {
        lastHeard = now;
    }

    /** Returns the session's codec, or empty until the client has proved that it knows the password. */
    Optional<Codec> codec() {
        return Optional.ofNullable(codec);
    }

    /** Returns the body of RAKP message 2. */
    Buffer challenge(Credentials credentials, int role, Buffer clientRandom) {
        Buffer name = Buffer.buffer(credentials.username());
        Buffer identity = Bytes.of(role, name.length()).appendBuffer(name);
        Buffer guid = Guid.write(null);
        rakp = new Rakp(suite, credentials, identity, clientId, id, clientRandom, random, guid);
        privilegeLimit = role & 0xf;
        return random.copy().appendBuffer(guid).appendBuffer(rakp.bmcProof());
    }

    /** Checks the client's proof. Returns the body of RAKP message 4, or empty if the proof is wrong. */
    Optional<Buffer> admit(Buffer proof) {
        if (rakp == null || !Bytes.same(rakp.clientProof(), proof)) return Optional.empty();
        if (codec == null) codec = rakp.bmcCodec();
        return Optional.of(rakp.confirmation());
    }

    boolean wasChallenged() {
        return rakp != null;
    }

    Buffer setPrivilege(int wanted) {
        if (wanted > privilegeLimit) return Bytes.of(PRIVILEGE_BEYOND_LIMIT);
        if (wanted != 0) privilege = wanted;
        return Bytes.of(Code.OK, privilege);
    }

    boolean mayAdminister() {
        return privilege >= ADMINISTRATOR;
    }

    boolean mayOperate() {
        return privilege >= OPERATOR;
    }

    /**
     * Carries out the request and returns the response. A repeat of the last request only gets the same response again.
     */
    Message once(Message request, Supplier<Buffer> carryOut) {
        if (lastResponse == null || !request.equals(lastRequest)) {
            lastRequest = request;
            lastResponse = request.response(carryOut.get());
        }
        return lastResponse;
    }
}
