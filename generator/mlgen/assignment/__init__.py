"""An assignment's folder. A build starts in `building.py`; `mlgen key` is `reprinting.py`.

1. Decide: `request` and what the folder holds give a manifest's header (`reconcile`, with
   `page_settings`, `avoided_numbers` and `history`), unless one of the `refusals` applies.
2. Draw the papers, which is the job of `mlgen.generation`.
3. Make the missing files aside (`staging`, with `printing`, `responses` and `recipes`).
4. Move them in, all or none (`installing`, through `folder` and `transaction`).
"""
