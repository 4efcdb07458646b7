/**
 * The things that are under way. A `Set` would do, but one that is added to and deleted from all the time leaves a chain
 * of old tables, which keeps their members from being collected young. That took a tenth of the proxy's time.
 */
export class Roster<Item> {
  size = 0;
  private readonly places: (Item | undefined)[] = [];
  private readonly free: number[] = [];

  /** Gives the function that takes the item off again, and that says whether it was still on. */
  add(item: Item): () => boolean {
    const place = this.free.pop() ?? this.places.length;
    this.places[place] = item;
    this.size++;
    return () => {
      if (this.places[place] !== item) return false;
      this.places[place] = undefined;
      this.free.push(place);
      this.size--;
      return true;
    };
  }

  get all(): Item[] {
    return this.places.filter((item) => item !== undefined);
  }

  /** Takes all off, and gives them. */
  takeAll(): Item[] {
    const { all } = this;
    this.size = this.places.length = this.free.length = 0;
    return all;
  }
}
