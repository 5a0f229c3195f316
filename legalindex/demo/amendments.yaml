# The demo's later editions, oldest first: what each amending act does to the articles of codes.jsonl.
- title: Water and Air (Amendment) Act 2023
  date: 2023-10-01
  acts:
    water:
      water-7:
        replace: [50 milligrams of nitrate, 40 milligrams of nitrate]
      water-11:
        replace: [within ten metres of a watercourse, "within fifteen metres of a watercourse or well"]
        insert after:
          key: water-11a
          number: 11a
          heading: Storm overflows
          text: >-
            A municipality shall fit a monitor to every storm overflow, and shall publish the place and duration of each
            release under Article 10(3) within one hour of its start.
    air-noise:
      air-noise-9:
        replace: [at least 18 months, at least two years]
- title: Fens (Miscellaneous Provisions) Act 2025
  date: 2025-04-01
  acts:
    fens:
      fens-5:
        replace: [lapses after ten years, "lapses after six years, and may be renewed"]
      fens-11:
        replace: ["20,000 marks", "60,000 marks"]
    countryside:
      countryside-6:
        repeal: true
      countryside-5:
        replace: ["crane, otter", "crane, eel, otter"]
- title: Drought and Wildlife Act 2025
  date: 2025-11-01
  acts:
    water:
      water-7:
        replace: [5 micrograms of lead, 3 micrograms of lead]
      water-12:
        replace: [more than 20 cubic metres, more than 10 cubic metres]
    nature:
      nature-14:
        replace: [use lead shot over a wetland, use lead shot or lead bullets]
