// print-assembly.txt is what OpenJDK 17 printed, in hex for want of a working disassembler plug-in, for:
//
//   java -Xbatch -XX:CompileCommand=quiet '-XX:CompileCommand=print,Loops::count*' Loops
public class Loops {
  static int weigh(int value) {
    return Integer.bitCount(value) * 3;
  }

  static int count(int[] values) {
    int sum = 0;
    for (int value : values) sum += weigh(value);
    return sum;
  }

  static int count(long value) {
    return weigh((int) value) + weigh((int) (value >>> 32));
  }

  public static void main(String[] arguments) {
    int sum = count(new int[200_000]);
    for (int i = 0; i < 20_000; i++) sum += count(new int[] {i, i + 1}) + count((long) i);
    System.out.println(sum);
  }
}
