package ingot.bmc.ipmi.wire;

/** The completion codes with which every IPMI response begins. The meaning of 0x80 to 0xbe depends on the command. */
public final class Code {
    public static final int OK = 0x00;
    public static final int PARAMETER_NOT_SUPPORTED = 0x80;
    public static final int PAYLOAD_ALREADY_SO = 0x80;
    public static final int PAYLOAD_DISABLED = 0x81;
    public static final int PAYLOAD_LIMIT_REACHED = 0x82;
    public static final int FRU_BUSY = 0x81;
    public static final int INVALID_SESSION = 0x87;
    public static final int NODE_BUSY = 0xc0;
    public static final int INVALID_COMMAND = 0xc1;
    public static final int TIMEOUT = 0xc3;
    public static final int OUT_OF_SPACE = 0xc4;
    public static final int INVALID_LENGTH = 0xc7;
    public static final int LENGTH_EXCEEDED = 0xc8;
    public static final int OUT_OF_RANGE = 0xc9;
    public static final int CANNOT_RETURN_SO_MUCH = 0xca;
    public static final int NOT_PRESENT = 0xcb;
    public static final int INVALID_FIELD = 0xcc;
    public static final int DUPLICATE_REQUEST = 0xcf;
    public static final int INITIALIZING = 0xd2;
    public static final int INSUFFICIENT_PRIVILEGE = 0xd4;
    public static final int NOT_IN_THIS_STATE = 0xd5;

    private Code() {}
}
