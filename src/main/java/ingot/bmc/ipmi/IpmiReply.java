package ingot.bmc.ipmi;

import ingot.bmc.BmcException;
import ingot.bmc.ipmi.wire.Bytes;
import ingot.bmc.ipmi.wire.Code;
import ingot.bmc.ipmi.wire.Command;
import ingot.status.report.BmcFault.Kind;
import io.vertx.core.buffer.Buffer;
import java.util.Locale;

/** A BMC's answer to a command: a completion code and any data. */
record IpmiReply(Command command, int code, Buffer data) {
    static IpmiReply of(Command command, Buffer codeAndData) {
        return new IpmiReply(command, codeAndData.getUnsignedByte(0), Bytes.from(codeAndData, 1));
    }

    /** Returns whether the command succeeded with at least {@code length} bytes of data. */
    boolean has(int length) {
        return code == Code.OK && data.length() >= length;
    }

    /** Returns the data, or throws if the command failed or gave fewer than {@code length} bytes. */
    Buffer require(int length) {
        if (has(length)) return data;
        if (code != Code.OK) throw refusal();
        throw new BmcException(Kind.REJECTED, "The BMC's answer to \"" + commandName() + "\" is too short.");
    }

    boolean isTemporary() {
        return switch (code) {
            case Code.NODE_BUSY, Code.TIMEOUT, Code.OUT_OF_SPACE, Code.INITIALIZING, Code.DUPLICATE_REQUEST -> true;
            case Code.FRU_BUSY -> command == Command.READ_FRU_DATA;
            default -> false;
        };
    }

    BmcException refusal() {
        // A BMC answers "not in this state" while its machine is between on and off.
        Kind kind = isTemporary() || code == Code.NOT_IN_THIS_STATE ? Kind.BUSY : Kind.REJECTED;
        return new BmcException(kind, "The BMC refused \"%s\": %s (0x%02x).".formatted(commandName(), meaning(), code));
    }

    private String commandName() {
        return command.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    private String meaning() {
        return switch (code) {
            case Code.NODE_BUSY, Code.DUPLICATE_REQUEST -> "busy";
            case Code.INVALID_COMMAND -> "command not supported";
            case Code.TIMEOUT -> "internal timeout";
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
