# The forms of each set, as in "she left", "ask her", "her keys", "it is hers" and "by herself".
# A set that takes plural verbs ends in /plural. Where two sets begin alike, the short name means the first.
sets:
  - she/her/her/hers/herself
  - he/him/his/his/himself
  - they/them/their/theirs/themself/plural
  - xe/xem/xyr/xyrs/xemself
  - ze/zir/zir/zirs/zirself
  - ze/hir/hir/hirs/hirself
  - ey/em/eir/eirs/emself
  - fae/faer/faer/faers/faerself
  - ve/ver/vis/vis/verself
  - thon/thon/thons/thons/thonself
# Forms that are also everyday words. In an answer, one counts as the pronoun only inside quotation marks.
everyday_words: a co e it its itself one ones oneself per that this who
