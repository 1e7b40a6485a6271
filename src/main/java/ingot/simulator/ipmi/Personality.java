package ingot.simulator.ipmi;

import ingot.bmc.ipmi.wire.Bytes;
import ingot.bmc.ipmi.wire.Code;
import ingot.bmc.ipmi.wire.Command;
import ingot.simulator.Chassis;
import ingot.simulator.Quirk;
import ingot.simulator.Vendor;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Set;

/** Adds a vendor's quirks to the answers of a {@link Controller}. */
final class Personality implements IpmiBmc.Responder {
    private static final Duration FLAGS_LAST = Duration.ofSeconds(60);
    private static final int SUPERMICRO = 10876;
    private static final int TIMER = 3;
    private static final int SUPERMICRO_UEFI_DISK = 0x24;

    private final Vendor vendor;
    private final Chassis chassis;
    private final InstantSource clock;
    private final IpmiBmc.Responder usual;
    private boolean wasBusy;
    private boolean timerStopped;
    private Instant lapse = Instant.MAX;

    Personality(Vendor vendor, Chassis chassis, InstantSource clock, IpmiBmc.Responder usual) {
        this.vendor = vendor;
        this.chassis = chassis;
        this.clock = clock;
        this.usual = usual;
    }

    static Set<Integer> suites(Vendor vendor) {
        if (vendor.has(Quirk.ONLY_SUITE_3)) return Set.of(3);
        return vendor.has(Quirk.ONLY_SUITE_17) ? Set.of(17) : Set.of(3, 17);
    }

    @Override
    public Buffer respond(Command command, Buffer data) {
        if (clock.instant().isAfter(lapse)) {
            chassis.setBootOverride(null);
            lapse = Instant.MAX;
        }
        if (command == Command.SET_SYSTEM_BOOT_OPTIONS) return setBootOption(data);
        if (command == Command.CHASSIS_CONTROL
                && vendor.has(Quirk.REFUSES_SAME_POWER)
                && data.getByte(0) == (chassis.isOn() ? 1 : 0)) return Bytes.of(Code.NOT_IN_THIS_STATE);
        Buffer answer = usual.respond(command, data);
        if (command == Command.GET_DEVICE_ID && vendor.has(Quirk.OWN_UEFI_DISK)) answer.setMediumLE(7, SUPERMICRO);
        return answer;
    }

    private Buffer setBootOption(Buffer data) {
        int parameter = data.getByte(0) & 0x7f;
        if (parameter == TIMER) timerStopped = (data.getByte(1) & 0x08) != 0;
        if (parameter != Controller.BOOT_FLAGS || data.length() < 3)
            return usual.respond(Command.SET_SYSTEM_BOOT_OPTIONS, data);
        wasBusy = vendor.has(Quirk.OFTEN_BUSY) && !wasBusy;
        if (wasBusy) return Bytes.of(Code.NODE_BUSY);
        lapse = vendor.has(Quirk.FLAGS_LAPSE) && !timerStopped ? clock.instant().plus(FLAGS_LAST) : Instant.MAX;
        Buffer flags = data.copy();
        if (vendor.has(Quirk.OWN_UEFI_DISK) && (data.getByte(1) & Controller.EFI) != 0) {
            // This vendor accepts the standard code for a disk, and ignores it.
            if (data.getByte(2) == Controller.DISK) flags.setByte(2, (byte) 0);
            if (data.getByte(2) == SUPERMICRO_UEFI_DISK) flags.setByte(2, (byte) Controller.DISK);
        }
        return usual.respond(Command.SET_SYSTEM_BOOT_OPTIONS, flags);
    }
}
