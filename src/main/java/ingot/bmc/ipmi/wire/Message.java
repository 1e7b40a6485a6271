package ingot.bmc.ipmi.wire;

import io.vertx.core.buffer.Buffer;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * An IPMI request or response. A response has its request's function number plus one, which is odd, and its data begins
 * with a completion code.
 */
public record Message(int function, int number, int sequence, Buffer data) {
    private static final int BMC = 0x20;
    private static final int CLIENT = 0x81;

    public static Message request(Command command, int sequence, Buffer data) {
        return new Message(command.function, command.number, sequence & 0x3f, data);
    }

    public Message response(Buffer codeAndData) {
        return new Message(function | 1, number, sequence, codeAndData);
    }

    public boolean answers(Message request) {
        return function == (request.function | 1)
                && number == request.number
                && sequence == request.sequence
                && data.length() > 0;
    }

    /** Returns the command that this request asks for, or empty if the command is unknown or this is a response. */
    public Optional<Command> command() {
        return Stream.of(Command.values())
                .filter(command -> command.function == function && command.number == number)
                .findFirst();
    }

    public Buffer encode() {
        boolean request = function % 2 == 0;
        Buffer body = Bytes.of(request ? CLIENT : BMC, sequence << 2, number).appendBuffer(data);
        return Bytes.withChecksum(Bytes.of(request ? BMC : CLIENT, function << 2))
                .appendBuffer(Bytes.withChecksum(body));
    }

    public static Optional<Message> parse(Buffer bytes) {
        if (bytes.length() < 7
                || Bytes.checksum(bytes.getBuffer(0, 3)) != 0
                || Bytes.checksum(Bytes.from(bytes, 3)) != 0) {
            return Optional.empty();
        }
        return Optional.of(new Message(
                bytes.getUnsignedByte(1) >> 2,
                bytes.getUnsignedByte(5),
                bytes.getUnsignedByte(4) >> 2,
                bytes.getBuffer(6, bytes.length() - 1)));
    }
}
