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
import ingot.bmc.PasswordRefusals;
import ingot.bmc.ipmi.wire.Bytes;
import ingot.bmc.ipmi.wire.Code;
import ingot.bmc.ipmi.wire.Command;
import ingot.bmc.ipmi.wire.Packet;
import ingot.secrets.Credentials;
import ingot.simulator.Fault;
import ingot.simulator.ipmi.Bench;
import ingot.status.Power;
import ingot.status.report.BmcFault;
import ingot.status.report.BmcFault.Kind;
import ingot.status.report.Greeting;
import io.vertx.core.buffer.Buffer;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests how the IPMI driver greets an address and changes a password. */
class AccountTest {
    private static final String NEW = "Zq7-x9Kv-2031-Jy-20b";

    @AutoClose
    private final Bench bench = new Bench();

    private final Bmc bmc = bench.driver();
    private final Relay relay = new Relay(bench.vertx, bench.address());
    private final List<Buffer> sent = new CopyOnWriteArrayList<>();

    private Bmc watched() {
        relay.toBmc = packet -> {
            sent.add(packet);
            return List.of(packet);
        };
        return bench.driver(relay.address(), LOGIN, SHORT);
    }

    private List<Integer> sentTypes() {
        return sent.stream()
                .map(packet -> Packet.parse(packet).orElseThrow().type())
                .distinct()
                .toList();
    }

    private void assertRefused(BmcFault expected, String password) {
        assertEquals(expected, faultOf(bmc.changePassword(password)));
        assertEquals(LOGIN, bench.account.credentials());
    }

    private static BmcFault refused(String detail) {
        return new BmcFault(Kind.PASSWORD_REFUSED, detail);
    }

    @Test
    void aGreetingOpensNoSession() {
        assertEquals(new Greeting(null, true), await(watched().greet()));
        assertEquals(List.of(Packet.IPMI_1_5), sentTypes());
    }

    @Test
    void anEmptyAddressGetsFourPacketsWithinTheTimeout() {
        bench.chassis.faults.add(Fault.BMC_SILENT);
        assertEquals(Kind.SILENT, faultOf(watched().greet()).kind());
        until(() -> sent.size() >= 4);
        assertEquals(4, sent.size());
        long longestGap = new IpmiTiming(1000).gap(IpmiTiming.Patience.SPARSE, 4) * 5 / 4;
        assertTrue(4 * longestGap <= 1000);
    }

    @Test
    void anInventoryWithAWrongPasswordIsOneRefusedLogin() {
        Bmc wrong = bench.driver(bench.address(), new Credentials("admin", "wrong"), TIMEOUT);
        assertEquals(Kind.LOGIN_REFUSED, faultOf(wrong.inventoryWithOneLogin()).kind());
        await(bmc.power());
        assertEquals(1, bench.counts().refusedLogins());
    }

    @ParameterizedTest
    @ValueSource(strings = {"short", "Sixteen-bytes-16", "sixteen-letters-ä", NEW})
    void changesThePasswordEvenWhereNothingElseIsAllowed(String password) {
        bench.chassis.faults.add(Fault.PASSWORD_CHANGE_REQUIRED);
        assertEquals(Kind.REJECTED, faultOf(bmc.power()).kind());
        await(bmc.changePassword(password));
        await(bmc.close());
        assertEquals(0, bench.counts().openSessions());
        assertEquals(0, bench.counts().refusedLogins());
        Bmc next = bench.driver(bench.address(), new Credentials("admin", password), TIMEOUT);
        assertEquals(Power.OFF, await(next.power()));
    }

    @Test
    void sendsNoPasswordOfMoreThanTwentyBytes() {
        assertRefused(refused("The new password is longer than the 20 bytes that IPMI allows."), "ä".repeat(11));
        assertEquals(0, bench.counts().requests());
    }

    @Test
    void reportsARefusal() {
        bench.chassis.faults.add(Fault.PASSWORD_RULE);
        assertRefused(
                refused("The BMC refused the new password with code 0xcc. IPMI does not tell the BMC's rule."), "weak");
    }

    @Test
    void reportsALackOfTheRight() {
        bench.chassis.faults.add(Fault.PASSWORD_CHANGE_FORBIDDEN);
        assertRefused(PasswordRefusals.forbidden().fault(), NEW);
    }

    @Test
    void undoesAChangeThatTheBmcShortened() {
        bench.account.setPassword("short");
        bench.chassis.faults.add(Fault.PASSWORD_TRUNCATED);
        Bmc driver = bench.driver(bench.address(), bench.account.credentials(), TIMEOUT);
        assertEquals(PasswordRefusals.unusable(true).fault(), faultOf(driver.changePassword(NEW)));
        assertEquals("short", bench.account.credentials().password());
    }

    @Test
    void changesNothingUnlessExactlyOneUserHasTheName() {
        bench.answer(Command.GET_USER_NAME, user -> Bytes.of(Code.OK).appendString("administrator\0\0\0"));
        assertRefused(PasswordRefusals.noAccount().fault(), NEW);
        bench.answer(Command.GET_USER_NAME, user -> Bytes.of(Code.OK).appendString("admin" + "\0".repeat(11)));
        assertRefused(refused("The BMC has several users of this name, so ingot can't tell which one to change."), NEW);
    }

    @Test
    void aBmcThatFallsSilentIsNotOfferedThePreviousPassword() {
        bench.answer(Command.SET_USER_PASSWORD, request -> {
            relay.toClient = packet -> List.of();
            return null;
        });
        assertEquals(Kind.SILENT, faultOf(watched().changePassword(NEW)).kind());
        assertEquals(NEW, bench.account.credentials().password());
        assertEquals(0, bench.counts().refusedLogins());
    }

    @Test
    void aRefusedRepeatOfAChangeThatWorkedIsASuccess() {
        bench.answer(Command.SET_USER_PASSWORD, request -> {
            var lost = new AtomicBoolean();
            relay.toClient = packet -> lost.getAndSet(true) ? List.of(packet) : List.of();
            bench.account.setPassword(NEW);
            return Bytes.of(Code.INVALID_FIELD);
        });
        await(watched().changePassword(NEW));
        assertEquals(0, bench.counts().refusedLogins());
    }

    private static boolean inSession(Buffer packet) {
        // The two highest bits say whether the payload is encrypted and signed.
        int type = Packet.parse(packet).orElseThrow().type();
        return type != Packet.IPMI_1_5 && (type & 0x3f) == Packet.IPMI;
    }

    @Test
    void undoesAShortenedPasswordAfterALostReply() {
        bench.account.setPassword("short");
        bench.chassis.faults.add(Fault.PASSWORD_TRUNCATED);
        var changed = new AtomicBoolean();
        bench.answer(Command.SET_USER_PASSWORD, request -> {
            if (!changed.getAndSet(true)) relay.toClient = packet -> List.of();
            return null;
        });
        // The replies get through again once the driver begins another login.
        relay.toBmc = packet -> {
            if (!inSession(packet)) relay.toClient = List::of;
            return List.of(packet);
        };
        Bmc driver = bench.driver(relay.address(), bench.account.credentials(), SHORT);
        assertEquals(Kind.SILENT, faultOf(driver.changePassword(NEW)).kind());
        assertEquals("short", bench.account.credentials().password());
    }

    @Test
    void undoesALongPasswordThatCannotBeTried() {
        bench.answer(Command.SET_USER_PASSWORD, request -> {
            relay.toBmc = packet -> inSession(packet) ? List.of(packet) : List.of();
            return null;
        });
        assertEquals(Kind.SILENT, faultOf(watched().changePassword(NEW)).kind());
        assertEquals(LOGIN, bench.account.credentials());
    }
}
