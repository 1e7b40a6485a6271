package ingot.bmc.ipmi;

import ingot.bmc.BmcException;
import ingot.bmc.ipmi.wire.Bytes;
import ingot.bmc.ipmi.wire.Code;
import ingot.bmc.ipmi.wire.Command;
import ingot.status.report.BmcFault.Kind;
import io.vertx.core.buffer.Buffer;
import java.util.Locale;

/** What a BMC answered to a command. */
record IpmiReply(Command command, int code, Buffer data) {
    static IpmiReply of(Command command, Buffer codeAndData) {
        return new IpmiReply(command, codeAndData.getUnsignedByte(0), Bytes.from(codeAndData, 1));
    }

    /** Whether the command succeeded, with at least this much data. */
    boolean has(int length) {
        return code == Code.OK && data.length() >= length;
    }

    /** The data, for a command that had to succeed. */
    Buffer require(int length) {
        if (has(length)) return data;
        if (code != Code.OK) throw refusal();
        throw new BmcException(Kind.REJECTED, "Its answer to \"" + commandName() + "\" is too short.");
    }

    boolean passesByItself() {
        return switch (code) {
            case Code.NODE_BUSY, Code.TIMEOUT, Code.OUT_OF_SPACE, Code.INITIALIZING, Code.DUPLICATE_REQUEST -> true;
            case Code.FRU_BUSY -> command == Command.READ_FRU_DATA;
            default -> false;
        };
    }

    BmcException refusal() {
        // "Not in this state" is what a machine between on and off says.
        Kind kind = passesByItself() || code == Code.NOT_IN_THIS_STATE ? Kind.BUSY : Kind.REJECTED;
        return new BmcException(kind, "It refused \"%s\": %s (0x%02x).".formatted(commandName(), meaning(), code));
    }

    private String commandName() {
        return command.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    private String meaning() {
        return switch (code) {
            case Code.NODE_BUSY, Code.DUPLICATE_REQUEST -> "busy";
            case Code.INVALID_COMMAND -> "command not supported";
            case Code.TIMEOUT -> "it timed out internally";
            case Code.OUT_OF_SPACE -> "out of space";
            case Code.INVALID_LENGTH, Code.LENGTH_EXCEEDED, Code.OUT_OF_RANGE, Code.INVALID_FIELD -> "invalid request";
            case Code.NOT_PRESENT -> "not present";
            case Code.INITIALIZING -> "still starting";
            case Code.INSUFFICIENT_PRIVILEGE -> "the account lacks the privilege";
            case Code.NOT_IN_THIS_STATE -> "not possible in the present state";
            default -> "error";
        };
    }
}
