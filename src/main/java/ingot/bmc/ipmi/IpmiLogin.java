package ingot.bmc.ipmi;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.bmc.BmcException;
import ingot.bmc.ipmi.IpmiTiming.Patience;
import ingot.bmc.ipmi.wire.Bytes;
import ingot.bmc.ipmi.wire.Code;
import ingot.bmc.ipmi.wire.Codec;
import ingot.bmc.ipmi.wire.Command;
import ingot.bmc.ipmi.wire.Packet;
import ingot.bmc.ipmi.wire.Rakp;
import ingot.bmc.ipmi.wire.Suite;
import ingot.secrets.Credentials;
import ingot.status.report.BmcFault.Kind;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/**
 * Performs one login: the RMCP+ handshake, and then the request for the session's privilege.
 *
 * <p>BMCs differ in how they treat a handshake message that arrives twice. Some answer it again, some ignore it, some
 * report an error, and some draw a new random number and then find the client's proof wrong. So once a message has been
 * repeated, silence or an error only starts another round. A wrong password shows earlier and for certain, in the BMC's
 * own proof, and ends the login.
 */
final class IpmiLogin {
    private static final int ROUNDS = 8;
    private static final int OPERATOR = 3;
    static final int ADMINISTRATOR = 4;
    private static final int LOOK_UP_BY_NAME = 0x10;
    private static final int THIS_CHANNEL_WITH_2_0_DATA = 0x8e;

    private final PacketLink link;
    private final Credentials credentials;
    private final Deque<Suite> suites = new ArrayDeque<>();
    private final String noSuiteMessage;
    /** The message tag starts at random, since it may be all that ties an error reply to this login and not another. */
    private int tag = Bytes.random(1).getByte(0);

    private int rounds;

    IpmiLogin(PacketLink link, Credentials credentials, List<Suite> offered) {
        this.link = link;
        this.credentials = credentials;
        suites.addAll(offered);
        noSuiteMessage = offered.size() == 1
                ? "The BMC does not offer cipher suite %d to an administrator, but bmc.ipmi.cipherSuite asks for it"
                        .formatted(offered.get(0).id)
                : "The BMC offers neither cipher suite 17 nor 3 to an administrator";
    }

    /**
     * Rejects a user name or password that is too long. Cutting it to fit would log in with something other than the
     * secret.
     */
    static void checkLengths(Credentials credentials) {
        checkLength("user name", credentials.username(), Rakp.MAX_NAME);
        checkLength("password", credentials.password(), Rakp.MAX_PASSWORD);
    }

    private static void checkLength(String what, String value, int limit) {
        if (value.getBytes(UTF_8).length > limit) {
            throw refused("The %s is longer than the %d bytes that IPMI allows.".formatted(what, limit));
        }
    }

    /** Checks that the peer is a BMC with IPMI 2.0. The question needs no session and names no user. */
    static Future<Void> greet(PacketLink link, Patience patience) {
        Buffer question = Bytes.of(THIS_CHANNEL_WITH_2_0_DATA, ADMINISTRATOR);
        return link.ask(Packet.IPMI_1_5, Command.GET_CHANNEL_AUTHENTICATION_CAPABILITIES, question, patience)
                .compose(reply -> {
                    if (reply.code() == Code.INVALID_FIELD || (reply.require(4).getByte(3) & 2) == 0) {
                        throw new BmcException(Kind.REJECTED, "The BMC offers only IPMI 1.5, and 2.0 is needed.");
                    }
                    return Future.succeededFuture();
                });
    }

    Future<IpmiSession> run() {
        return greet(link, Patience.FULL).compose(greeted -> new Round().open()).onFailure(error -> link.close());
    }

    private static BmcException refused(String detail) {
        return new BmcException(Kind.LOGIN_REFUSED, detail);
    }

    private static BmcException failure(int status) {
        return switch (status) {
            case Rakp.NO_FREE_SESSION -> new BmcException(Kind.BUSY, "The BMC has no free IPMI session.");
            case Rakp.UNAUTHORIZED_NAME -> refused("The BMC does not accept the user name.");
            case Rakp.UNAUTHORIZED_ROLE -> refused("The account may not log in over IPMI as an administrator.");
            case Rakp.INVALID_PROOF -> refused("The BMC does not accept the password.");
            default ->
                new BmcException(Kind.REJECTED, "The BMC ended the login with RMCP+ status 0x%02x.".formatted(status));
        };
    }

    private static int status(Buffer reply) {
        return reply.getUnsignedByte(1);
    }

    /** One try at the handshake, with one cipher suite and fresh random numbers. */
    private final class Round {
        private final Suite suite = suites.getFirst();
        private final int clientId = Bytes.randomSessionId();
        private final Buffer random = Bytes.random(16);
        private final int role = LOOK_UP_BY_NAME | ADMINISTRATOR;
        private final Buffer name = Buffer.buffer(credentials.username());
        private final boolean last = ++rounds >= ROUNDS;
        /** The last round waits for the whole timeout, in case the BMC is merely slow. */
        private final Patience patience = last ? Patience.FULL : Patience.BRIEF;

        private int bmcId;
        private int repeatsWhenOpened;

        Future<IpmiSession> open() {
            Buffer request = Rakp.header(++tag, 0, clientId).appendBuffer(suite.algorithms());
            return exchange(Packet.OPEN_SESSION, request, 12 + Suite.ALGORITHMS_LENGTH, Patience.FULL)
                    .compose(reply -> {
                        if (status(reply) == Rakp.NO_FREE_SESSION) throw failure(status(reply));
                        // BMCs use many different codes to say that they lack a cipher suite.
                        if (status(reply) != Rakp.OK) return otherSuite(status(reply));
                        bmcId = reply.getIntLE(8);
                        repeatsWhenOpened = link.repeats();
                        if (suite.isNamedBy(Bytes.from(reply, 12))) return sendRakp1();
                        release(Rakp.NO_SUITE_MATCHES);
                        return otherSuite(Rakp.NO_SUITE_MATCHES);
                    });
        }

        private Future<IpmiSession> otherSuite(int status) {
            suites.removeFirst();
            if (!suites.isEmpty()) return new Round().open();
            throw new BmcException(Kind.REJECTED, "%s (RMCP+ status 0x%02x).".formatted(noSuiteMessage, status));
        }

        private Future<IpmiSession> sendRakp1() {
            Buffer request = Rakp.header(++tag, 0, bmcId)
                    .appendBuffer(random)
                    .appendBuffer(Bytes.of(role, 0, 0, name.length()))
                    .appendBuffer(name);
            return exchange(Packet.RAKP_1, request, 40 + suite.proofLength, patience)
                    .transform(result -> {
                        if (result.failed()) return retryIfSilent(result.cause());
                        int status = status(result.result());
                        if (status == Rakp.INVALID_ROLE || status == Rakp.NO_SUITE_MATCHES) {
                            release(status);
                            return otherSuite(status);
                        }
                        return verify(result.result()).recover(this::retryIfSilent);
                    });
        }

        private Future<IpmiSession> verify(Buffer reply) {
            int status = status(reply);
            if (status == Rakp.UNAUTHORIZED_NAME || status == Rakp.UNAUTHORIZED_ROLE) {
                return Future.failedFuture(failure(status));
            }
            if (status != Rakp.OK) return Future.failedFuture(wasRepeated() ? tooManyLosses() : failure(status));
            Buffer identity = Bytes.of(role, name.length()).appendBuffer(name);
            Rakp rakp = new Rakp(
                    suite,
                    credentials,
                    identity,
                    clientId,
                    bmcId,
                    random,
                    reply.getBuffer(8, 24),
                    reply.getBuffer(24, 40));
            return Bytes.same(rakp.bmcProof(), reply.getBuffer(40, 40 + suite.proofLength))
                    ? sendRakp3(rakp)
                    : Future.failedFuture(failure(Rakp.INVALID_PROOF));
        }

        private Future<IpmiSession> sendRakp3(Rakp rakp) {
            Buffer request = Rakp.header(++tag, Rakp.OK, bmcId).appendBuffer(rakp.clientProof());
            int length = 8 + suite.signatureLength;
            return exchange(Packet.RAKP_3, request, length, patience).transform(result -> {
                if (result.succeeded()) {
                    Buffer reply = result.result();
                    if (status(reply) == Rakp.OK && Bytes.same(rakp.confirmation(), reply.getBuffer(8, length))) {
                        return startSession(rakp, Patience.FULL);
                    }
                    if (!wasRepeated()) {
                        if (status(reply) != Rakp.OK) throw failure(status(reply));
                        throw new BmcException(Kind.REJECTED, "The BMC needs a key (Kg) besides the password.");
                    }
                }
                // The session may be open, with only the BMC's confirmation lost. A signed answer would prove that.
                return startSession(rakp, Patience.BRIEF);
            });
        }

        private Future<IpmiSession> startSession(Rakp rakp, Patience wait) {
            link.use(rakp.clientCodec());
            IpmiSession session = new IpmiSession(link, suite, bmcId);
            return requestPrivilege(ADMINISTRATOR, wait)
                    .compose(reply ->
                            reply.has(0) ? Future.succeededFuture(reply) : requestPrivilege(OPERATOR, Patience.FULL))
                    .map(reply -> {
                        if (reply.has(0)) return session;
                        if (reply.isTemporary()) throw reply.refusal();
                        throw refused("The account is neither an operator nor an administrator.");
                    })
                    .recover(error -> {
                        session.requestClose();
                        return Future.failedFuture(error);
                    });
        }

        private Future<IpmiReply> requestPrivilege(int privilege, Patience wait) {
            return link.ask(Packet.IPMI, Command.SET_SESSION_PRIVILEGE_LEVEL, Bytes.of(privilege), wait);
        }

        private Future<IpmiSession> retryIfSilent(Throwable error) {
            Kind kind = BmcException.faultOf(error).kind();
            release(kind == Kind.LOGIN_REFUSED ? Rakp.INVALID_PROOF : Rakp.INVALID_SESSION);
            return kind == Kind.SILENT && !last ? new Round().open() : Future.failedFuture(error);
        }

        /** Frees the BMC's half-open session, which would otherwise occupy one of its few slots for a minute. */
        private void release(int status) {
            link.use(Codec.PLAIN);
            link.send(Packet.RAKP_3, Rakp.header(++tag, status, bmcId));
        }

        private boolean wasRepeated() {
            return link.repeats() > repeatsWhenOpened;
        }

        private BmcException tooManyLosses() {
            return new BmcException(Kind.SILENT, "Too many packets were lost to finish an IPMI login.");
        }

        private Future<Buffer> exchange(int type, Buffer request, int replyLength, Patience wait) {
            return link.exchange(
                    type,
                    request,
                    wait,
                    packet -> Optional.of(packet.payload())
                            .filter(reply -> packet.type() == type + 1 && reply.length() >= 2)
                            .filter(reply -> reply.getByte(0) == request.getByte(0))
                            .filter(reply -> status(reply) != Rakp.OK
                                    || (reply.length() >= replyLength && reply.getIntLE(4) == clientId)));
        }
    }
}
