package ingot.simulator.ipmi;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.bmc.ipmi.wire.Bytes;
import ingot.bmc.ipmi.wire.Code;
import ingot.bmc.ipmi.wire.Command;
import ingot.bmc.ipmi.wire.Rakp;
import ingot.simulator.BmcAccount;
import io.vertx.core.buffer.Buffer;

/** Answers the IPMI commands that concern a simulated BMC's users, and passes the others on. */
record UserTable(BmcAccount account, IpmiBmc.Responder usual) implements IpmiBmc.Responder {
    private static final int SLOTS = 4;
    private static final int USER_BITS = 0x3f;
    private static final int LONG_FIELD_FLAG = 0x80;
    private static final int SHORT_FIELD = 16;
    private static final int SET = 2;
    private static final int MAY_SEND_MESSAGES = 0x10;
    private static final int NO_ACCESS = 0x0f;

    @Override
    public Buffer respond(Command command, Buffer data) {
        return switch (command) {
            case GET_USER_ACCESS -> access(data.getByte(1) & USER_BITS);
            case GET_USER_NAME -> name(data.getByte(0) & USER_BITS);
            case SET_USER_PASSWORD -> Bytes.of(setPassword(data));
            // IPMI has no way to demand a new password, so the BMC can only refuse everything else.
            default ->
                account.mustChangePassword() ? Bytes.of(Code.INSUFFICIENT_PRIVILEGE) : usual.respond(command, data);
        };
    }

    private static Buffer access(int user) {
        if (user == 0 || user > SLOTS) return Bytes.of(Code.INVALID_FIELD);
        int rights = user == BmcAccount.ID ? MAY_SEND_MESSAGES | BmcSession.ADMINISTRATOR : NO_ACCESS;
        return Bytes.of(Code.OK, SLOTS, 1, 1, rights);
    }

    private Buffer name(int user) {
        if (user == 0 || user > BmcAccount.ID) return Bytes.of(Code.INVALID_FIELD);
        String name = user == BmcAccount.ID ? account.credentials().username() : BmcAccount.OTHER_USER;
        return Buffer.buffer(new byte[1 + Rakp.MAX_NAME]).setBuffer(1, Buffer.buffer(name));
    }

    private int setPassword(Buffer data) {
        if ((data.getByte(0) & USER_BITS) != BmcAccount.ID || (data.getByte(1) & 3) != SET) return Code.INVALID_FIELD;
        int field = (data.getByte(0) & LONG_FIELD_FLAG) == 0 ? SHORT_FIELD : Rakp.MAX_PASSWORD;
        if (data.length() != 2 + field) return Code.INVALID_LENGTH;
        return switch (account.change(Bytes.from(data, 2).toString(UTF_8).split("\0", 2)[0])) {
            case CHANGED -> Code.OK;
            case BREAKS_RULE -> Code.INVALID_FIELD;
            case FORBIDDEN -> Code.INSUFFICIENT_PRIVILEGE;
        };
    }
}
