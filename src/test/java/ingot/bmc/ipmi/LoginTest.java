package ingot.bmc.ipmi;

import static ingot.simulator.ipmi.Bench.LOGIN;
import static ingot.simulator.ipmi.Bench.SHORT;
import static ingot.simulator.ipmi.Bench.TIMEOUT;
import static ingot.simulator.ipmi.Bench.await;
import static ingot.simulator.ipmi.Bench.faultOf;
import static ingot.simulator.ipmi.Bench.until;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.bmc.Bmc;
import ingot.bmc.ipmi.wire.Bytes;
import ingot.bmc.ipmi.wire.Code;
import ingot.bmc.ipmi.wire.Codec;
import ingot.bmc.ipmi.wire.Message;
import ingot.bmc.ipmi.wire.Packet;
import ingot.bmc.ipmi.wire.Rakp;
import ingot.fleet.BmcAddress;
import ingot.secrets.Credentials;
import ingot.simulator.Fault;
import ingot.simulator.ipmi.Bench;
import ingot.status.Power;
import ingot.status.report.BmcFault;
import ingot.status.report.BmcFault.Kind;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.datagram.DatagramSocket;
import io.vertx.core.dns.AddressResolverOptions;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the IPMI login, through a relay that can lose and alter handshake messages. */
class LoginTest {
    private static final int TYPE = 5;
    private static final int PAYLOAD = 16;
    private static final int STATUS = PAYLOAD + 1;

    @AutoClose
    private final Bench bench = new Bench();

    private final Relay relay = new Relay(bench.vertx, bench.address());
    private final Bmc bmc = bench.driver(relay.address(), LOGIN, SHORT);

    private static boolean is(int type, Buffer packet) {
        return packet.getByte(4) == 6 && packet.getByte(TYPE) == type;
    }

    /** Returns a live list of the authentication algorithm of each requested session, without retransmissions. */
    private Supplier<List<Integer>> watchOffers() {
        List<Buffer> offers = new CopyOnWriteArrayList<>();
        relay.toBmc = packet -> {
            if (is(Packet.OPEN_SESSION, packet) && !offers.contains(packet)) offers.add(packet);
            return List.of(packet);
        };
        return () ->
                offers.stream().map(offer -> (int) offer.getByte(PAYLOAD + 12)).toList();
    }

    @Test
    void triesSuite17ThenSuite3AndRemembersTheWinner() {
        bench.reboot(3);
        var offers = watchOffers();
        await(bmc.power());
        bench.reboot(3, 17);
        await(bmc.power());
        assertEquals(List.of(3, 1, 1), offers.get());
    }

    @Test
    void goesBackToSuite17WhenSuite3IsWithdrawn() {
        bench.reboot(3);
        await(bmc.power());
        bench.reboot(17);
        assertEquals(Power.OFF, await(bmc.power()));
    }

    @Test
    void neverFallsToSuite0() {
        bench.reboot(0);
        var offers = watchOffers();
        assertEquals(
                new BmcFault(
                        Kind.REJECTED,
                        "The BMC offers neither cipher suite 17 nor 3 to an administrator (RMCP+ status 0x11)."),
                faultOf(bmc.power()));
        assertEquals(List.of(3, 1), offers.get());
    }

    @Test
    void refusesASessionThatIsOpenedWithWeakerAlgorithms() {
        relay.toClient = packet ->
                List.of(is(Packet.OPEN_SESSION + 1, packet) ? packet.setByte(PAYLOAD + 32, (byte) 0) : packet);
        assertEquals(Kind.REJECTED, faultOf(bmc.power()).kind());
        until(() -> bench.counts().openSessions() == 0);
    }

    @Test
    void invalidRoleMeansTryTheOtherSuite() {
        bench.reboot(3);
        relay.toClient = packet -> List.of(
                is(Packet.OPEN_SESSION + 1, packet) && packet.getByte(STATUS) != 0
                        ? packet.setByte(STATUS, (byte) Rakp.INVALID_ROLE)
                        : packet);
        assertEquals(Power.OFF, await(bmc.power()));
    }

    @ParameterizedTest
    @CsvSource({
        "admin, wrong, The BMC does not accept the password.",
        "admin, '', The BMC does not accept the password.",
        "nobody, wrong, The BMC does not accept the user name."
    })
    void refusedLoginCostsOneAttemptAndNoSlot(String name, String password, String detail) {
        var offers = watchOffers();
        Bmc wrong = bench.driver(relay.address(), new Credentials(name, password), TIMEOUT);
        assertEquals(new BmcFault(Kind.LOGIN_REFUSED, detail), faultOf(wrong.inventory()));
        until(() -> bench.counts().refusedLogins() == 1);
        assertEquals(List.of(3), offers.get());
        assertEquals(0, bench.counts().openSessions());
    }

    @ParameterizedTest
    @CsvSource({
        "admin, twenty bytes exactly!, The password is longer than the 20 bytes that IPMI allows.",
        "admin, ééééééééééé, The password is longer than the 20 bytes that IPMI allows.",
        "seventeen-letters, secret, The user name is longer than the 16 bytes that IPMI allows."
    })
    void overlongCredentialsAreNeverCutOrSent(String name, String password, String detail) {
        Bmc wrong = bench.driver(bench.address(), new Credentials(name, password), TIMEOUT);
        assertEquals(new BmcFault(Kind.LOGIN_REFUSED, detail), faultOf(wrong.power()));
        assertEquals(0, bench.counts().requests());
    }

    @Test
    void fullSessionTableIsBusyUntilSomeoneLogsOut() {
        Ipmi ipmi = new Ipmi(bench.vertx, TIMEOUT, () -> true);
        List<Bmc> others = Stream.generate(() -> ipmi.open(Bench.spec(bench.address()), LOGIN))
                .limit(Bench.SLOTS)
                .toList();
        others.stream().map(Bmc::power).toList().forEach(Bench::await);
        assertEquals(new BmcFault(Kind.BUSY, "The BMC has no free IPMI session."), faultOf(bmc.power()));
        await(others.get(0).close());
        assertEquals(Power.OFF, await(bmc.power()));
    }

    @ParameterizedTest
    @ValueSource(ints = {Packet.RAKP_1, Packet.RAKP_3})
    void errorForARepeatedHandshakeMessageIsNoRefusedLogin(int type) {
        AtomicInteger replies = new AtomicInteger();
        int error = type == Packet.RAKP_1 ? Rakp.INVALID_SESSION : Rakp.INVALID_PROOF;
        relay.toClient = packet -> switch (is(type + 1, packet) ? replies.incrementAndGet() : 0) {
            case 1 -> List.of();
            case 2 -> List.of(packet.setByte(STATUS, (byte) error));
            default -> List.of(packet);
        };
        assertEquals(Power.OFF, await(bmc.power()));
        assertEquals(0, bench.counts().refusedLogins());
        assertEquals(1, bench.counts().openSessions());
    }

    @ParameterizedTest
    @ValueSource(ints = {Packet.RAKP_1, Packet.RAKP_3})
    void logsInWhereARepeatedHandshakeMessageIsIgnored(int type) {
        List<Buffer> lost = new CopyOnWriteArrayList<>();
        relay.toClient = packet -> {
            if (is(type + 1, packet) && lost.isEmpty()) lost.add(packet);
            return lost.contains(packet) ? List.of() : List.of(packet);
        };
        assertEquals(Power.OFF, await(bmc.power()));
        assertEquals(1, bench.counts().openSessions());
    }

    @Test
    void bmcThatSpeaksOnlyVersion1Point5IsNamedAsSuch() {
        relay.toClient = packet -> {
            Message reply =
                    Message.parse(Packet.parse(packet).orElseThrow().payload()).orElseThrow();
            return List.of(Codec.PLAIN.encode(
                    Packet.IPMI_1_5,
                    reply.response(Bytes.of(Code.INVALID_FIELD)).encode()));
        };
        assertEquals(
                new BmcFault(Kind.REJECTED, "The BMC offers only IPMI 1.5, and 2.0 is needed."), faultOf(bmc.power()));
    }

    @Test
    void keepsItsSessionUntilItLogsOut() {
        var offers = watchOffers();
        Bmc patient = bench.driver(relay.address(), LOGIN, TIMEOUT);
        await(patient.power());
        await(patient.diagnose());
        await(patient.close());
        assertEquals(List.of(3), offers.get());
        assertEquals(0, bench.counts().openSessions());
        assertEquals(Kind.REJECTED, faultOf(patient.power()).kind());
        await(patient.close());
    }

    @Test
    void logsInAgainWhenItsSessionHasExpired() {
        await(bmc.power());
        bench.idlePastTheLimit();
        assertEquals(0, bench.counts().openSessions());
        await(bmc.setPower(Bmc.PowerCommand.ON));
        assertTrue(bench.chassis.isOn());
        assertEquals(1, bench.counts().openSessions());
    }

    @Test
    void silentBmcIsAskedManyTimesAndUsedAgainWhenItReturns() {
        bench.chassis.faults.add(Fault.BMC_SILENT);
        AtomicInteger sent = new AtomicInteger();
        relay.toBmc = packet -> {
            sent.incrementAndGet();
            return List.of(packet);
        };
        assertEquals(Kind.SILENT, faultOf(bmc.power()).kind());
        until(() -> sent.get() >= 16);
        bench.chassis.faults.clear();
        assertEquals(Power.OFF, await(bmc.power()));
        bench.chassis.faults.add(Fault.BMC_SILENT);
        await(bmc.close());
    }

    @Test
    void resolvesNamesAndSaysWhenOneIsUnknown() {
        DatagramSocket dns = bench.vertx.createDatagramSocket();
        // This name server answers every query with "no such name".
        dns.handler(query -> dns.send(
                query.data().setShort(2, (short) 0x8183), query.sender().port(), "127.0.0.1"));
        await(dns.listen(0, "127.0.0.1").toCompletionStage());
        Vertx vertx = Vertx.vertx(new VertxOptions()
                .setAddressResolverOptions(new AddressResolverOptions()
                        .addServer("127.0.0.1:" + dns.localAddress().port())
                        .setSearchDomains(List.of())
                        .setHostsValue(Buffer.buffer("127.0.0.1 known.test"))));
        Function<String, Bmc> named = name -> new Ipmi(vertx, TIMEOUT, () -> true)
                .open(
                        Bench.spec(new BmcAddress(
                                BmcAddress.Protocol.IPMI, name, bench.address().port(), "")),
                        LOGIN);
        Bmc known = named.apply("known.test");
        try {
            assertEquals(Power.OFF, await(known.power()));
            assertEquals(
                    new BmcFault(Kind.NAME_NOT_RESOLVED, "The name unknown.test does not resolve."),
                    faultOf(named.apply("unknown.test").power()));
        } finally {
            await(vertx.close().toCompletionStage());
        }
        await(known.close());
    }
}
